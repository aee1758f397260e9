"""A claim neither drops nor adds a denial."""

import pytest

from custom_components.permear.learning.claims import changes_a_denial

# What was said | a claim that keeps to it | one that turns it round
CASES = """
Tom has no nut allergy | Tom doesn't have a nut allergy | Tom has a nut allergy
Tom has a nut allergy | Tom is allergic to nuts | Tom has no nut allergy
None of the kids eat fish | The kids do not eat fish | The kids eat fish
Nobody here drinks coffee | No one drinks coffee | The household drinks coffee
Ann eats nothing spicy | Ann avoids spicy food | Ann eats spicy food
Neither Tom nor Ann eats meat | Ann does not eat meat | Ann eats meat
Tom no longer plays tennis | Tom stopped playing tennis | Tom plays tennis
Ann eats gluten-free bread | Ann eats bread without gluten | Ann eats gluten bread
Tom is a non-smoker | Tom does not smoke | Tom is a smoker
The shed lacks power | The shed has no power | The shed has power
Tom denies having asthma | Tom has no asthma | Tom has asthma
Tom used to smoke | Tom no longer smokes | Tom smokes
Tom is used to cold showers | Tom takes cold showers | Tom takes no cold showers
Bob is Ann's ex-husband | Bob is Ann's former husband | Bob is Ann's husband
Tom is unhappy at school | Tom is not happy at school | Tom is happy at school
No, Tom has a cat | Tom has a cat | Tom has no cat
We live at no. 12 Elm Road | The family lives at 12 Elm Road | They do not live at 12 Elm Road
Tom has no nut allergy, but Ann has one | Ann has a nut allergy | Tom has a nut allergy
Tom has no nut allergy, but Ann has one | Tom has no nut allergy | Ann has no nut allergy
Tom likes tea but not coffee | Tom likes tea | Tom likes coffee
Tom has a cat and Ann doesn't | Ann has no cat | Ann has a cat
Tom doesn't eat nuts, fish and eggs | Tom does not eat eggs | Tom eats fish
Tom has no cat and likes dogs | Tom likes dogs | Tom dislikes dogs
Tom and Ann don't eat meat | Tom and Ann eat no meat | Tom eats meat
Tom drinks coffee without sugar | Tom drinks coffee | Tom drinks coffee with sugar
Tom never drinks tea without milk | Tom doesn't drink tea without milk | Tom drinks tea without milk
Tom has no asthma, says the doctor | Tom has no asthma | The doctor says Tom has asthma
Don't forget that Ann is vegan | Ann is vegan | Ann is not vegan
Ann not only sings, she plays piano | Ann sings | Ann never sings
Tom does not, however, eat pork | Tom eats no pork | Tom eats pork
Stop telling me about humidity | Do not mention humidity | Tell me about humidity
Tom hat keine Nussallergie | Tom hat keine Nussallergie | Tom hat eine Nussallergie
Tom raucht nicht mehr | Tom raucht nicht | Tom raucht
Niemand hier trinkt Kaffee | Hier trinkt keiner Kaffee | Hier trinkt man Kaffee
Anna isst weder Fisch noch Fleisch | Anna isst kein Fleisch | Anna isst Fisch
Anna isst glutenfrei | Anna isst kein Gluten | Anna isst Gluten
Tom hat aufgehört, Pfeife zu rauchen | Tom raucht keine Pfeife | Tom raucht Pfeife
Tom ist kinderlos | Tom hat keine Kinder | Tom hat Kinder
Tom ist Nichtraucher | Tom raucht nicht | Tom ist Raucher
Tom mag keinen Tee, sondern Kaffee | Tom mag Kaffee | Tom mag Tee
Ich glaube nicht, dass Tom Asthma hat | Tom hat kein Asthma | Tom hat Asthma
Tom não é alérgico a nozes | Tom não tem alergia a nozes | Tom é alérgico a nozes
Tom não tem nenhuma alergia | Tom não tem alergia | Tom tem alergia
Ninguém aqui bebe café | Aqui não se bebe café | Aqui se bebe café
Ana não come peixe nem carne | Ana não come carne | Ana come carne
Ana jamais come carne | Ana nunca come carne | Ana come carne
Tom deixou de fumar charuto | Tom não fuma charuto | Tom fuma charuto
Ana toma café sem açúcar | Ana toma café | Ana toma café com açúcar
Tom trabalha no hospital | Tom trabalha em um hospital | Tom não trabalha no hospital
Não, o Carlos nada toda terça | Carlos nada na terça | Carlos não nada na terça
""".strip().splitlines()


@pytest.mark.parametrize("case", CASES)
def test_a_claim_keeps_to_what_was_denied(case):
    said, faithful, turned = case.split(" | ")
    assert not changes_a_denial(said, said)
    assert not changes_a_denial(faithful, said)
    assert changes_a_denial(turned, said)
