"""Codes and passwords are blanked, and ordinary speech is not."""

import time

import pytest

from custom_components.permear.util.secrets import mask_spoken_secrets, strip_secrets

# What stands between « and » is the secret.
SPOKEN = """
unlock the door, the code is «4821»
disarm with «4 8 2 1»
code «four eight two one»
«4821» is the alarm code
the wifi password is «correct horse battery»
My password is «hunter2»
disarm the alarm «1-2-3-4» and turn on the hall light
The PIN for the side gate is «90 17». Thanks!
I changed the code. It's «7788» now
set the alarm code to «1984»
change the wifi password to «purple monkey»
«sunshine» is the wifi password
the combination is «12, 34, 56»
use «5531» to disarm
open the garage with «8812»
enter «6604» on the keypad
turn off the alarm «4821»
minha senha nova é «girassol»
password: «swordfish»
wifi password «bluebird»
remember the guest wifi password «blue bird», thanks
WLAN Passwort «Sonnenblume»
senha do wifi «girassol»
der Code lautet «4821»
Der Türcode ist «vier acht zwei eins»
Das WLAN-Passwort ist «grüner Apfelbaum», sag es Oma
Alarm unscharf mit «0815»
Die Geheimzahl ist «viertausendachthunderteinundzwanzig»
a senha do wifi é «cavalo azul»
o código do alarme é «quatro oito dois um»
desarme o alarme com «4821»
a senha e «gato123»
""".strip().splitlines()
ORDINARY = """
open the password manager
change the wifi password tomorrow
WLAN Passwort ändern
qual a senha do wifi
The bus pass is in the drawer
the secret is to whisk it
the session is at five
my password is on the fridge
the postal code is 10115
the pin is loose
basic cleaning
what is the wifi password?
What is the password for the wifi?
set the heating to 21.5 degrees at 18:30
my phone number is 030 1234567
unlock the door at 10:30 for 120 seconds
the password is wrong
the password is written on the router
I changed the password in 2024
The key is under the mat
Secret: more butter
the cookie is for Ann
a token of thanks
the dishwasher shows error code 1234
unlock room 101
Pin the shopping list for 2027
the password was changed yesterday
Front door: unlocked (2027-01-04)
the bearer brought flowers
Das Passwort ist im Ordner
Wie lautet das Passwort?
Das Passwort ist abgelaufen
Der Fehlercode ist 4711
a senha está na geladeira
qual é a senha do wifi?
a senha é muito longa
o código postal é 01310-100
o segredo é bater bem
""".strip().splitlines()
LOGGED = """
Login failed, password=«hunter2» at https://«me:pw123»@hub.example/api?«token=abcDEF123»
{"access_token": «"abc def"», "expires": 3600}
Authorization: Bearer «abcdefgh»
sent Basic «dXNlcjpwYXNz» to the hub
Invalid API key «a1b2c3»
client_secret: «plainword»
Cookie: «sid=abc»
the session is «9f8e7d6c»
bot«123456789:AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw» refused
request «0123456789abcdef0123456789» failed
Server answered with code 404 for sensor.pin_12_voltage
""".strip().splitlines()


def _said_and_kept(case: str) -> tuple[str, str]:
    parts = case.replace("»", "«").split("«")
    return "".join(parts), "***".join(parts[::2])


@pytest.mark.parametrize("case", [*SPOKEN, *ORDINARY])
def test_speech_loses_its_secret_and_nothing_else(case):
    said, kept = _said_and_kept(case)
    for mask in (mask_spoken_secrets, strip_secrets):
        assert mask(said) == kept
        assert mask(kept) == kept


@pytest.mark.parametrize("case", LOGGED)
def test_a_log_line_loses_its_credentials(case):
    logged, kept = _said_and_kept(case)
    assert strip_secrets(logged) == kept


def test_digits_alone_are_an_answer_in_speech_but_a_value_elsewhere():
    assert mask_spoken_secrets("It's 4 8 2 1.") == "It's ***."
    assert mask_spoken_secrets("1984") == "1984"
    assert strip_secrets("4821") == "4821"


@pytest.mark.parametrize(
    "piece",
    [
        "1",
        "1 ",
        "a",
        " ",
        "one",
        "one ",
        "code 1234 ",
        "password is ",
        "password:",
        "token='",
        "://",
        "pin=",
        "a1-",
        "set password to ",
    ],
)
def test_hostile_text_takes_no_longer_than_its_length(piece):
    started = time.process_time()
    text = f"code {piece * (100_000 // len(piece))}x"
    strip_secrets(mask_spoken_secrets(text))
    assert time.process_time() - started < 5
