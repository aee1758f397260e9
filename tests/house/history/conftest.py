"""A home whose recorder began on 1 March 2027."""

import pytest

from tests.helpers.past import Past


@pytest.fixture
def first_of_march(freezer):
    freezer.move_to("2027-02-28 23:00+01:00")


@pytest.fixture(autouse=True)
def recorder_first(first_of_march, recorder_mock):
    """Start the recorder before anything else."""


@pytest.fixture
def past(home, freezer):
    return Past(home, freezer)
