"""The words in names, in English, German and Portuguese, that tell what a thing is.

They are spelled without accents. One that ends in * may be part of a longer word.
"""

import re

from ..util.words import fold, split_words


class Clue:
    """A list of words and phrases."""

    def __init__(self, listed: str) -> None:
        parts = (
            word[:-1] if word.endswith("*") else rf"\b{word}\b"
            for word in map(str.strip, listed.split(","))
        )
        self._pattern = re.compile("|".join(parts))

    def is_in(self, plain: str) -> bool:
        """Tell whether a text from `plain_words` has one of them."""
        return self._pattern.search(plain) is not None


def plain_words(*texts: str | None) -> str:
    """Return names as the clues are spelled."""
    return " ".join(fold(word) for text in texts for word in split_words(text or ""))


FREEZER = Clue("freezer*, deep freeze, gefrier*, tiefkuhl*, kuhltruhe*, congelador*")
FRIDGE = Clue(
    "fridge*, refrigerator*, kuhlschrank*, geladeira*, refrigerador*, frigobar"
)
VEHICLE = Clue(
    "car, van, vehicle, trunk, frunk, boot, tailgate, bonnet, driver, passenger, auto, fahrzeug*,"
    " kofferraum*, fahrer*, carro, veiculo, porta malas, motorista"
)
APPLIANCE = Clue(
    "dishwasher, washer, washing machine, dryer, oven, microwave, printer, cabinet, cupboard,"
    " drawer, wardrobe, box, mailbox, letterbox, hamper, bin, lid, flap, containers, safe,"
    " spulmaschine*, geschirrspul*, waschmaschine*, trockner*, ofen*, mikrowelle*, drucker*,"
    " schrank*, schublade*, briefkasten*, klappe*, lava loucas, lavadora, maquina, secadora, forno,"
    " microondas, micro ondas, impressora, armario, gaveta, caixa"
)
MACHINE = Clue(
    "nozzle, extruder, hotend, heatbed, cpu, gpu, processor, core, chip, soc, disk, drive, ssd,"
    " nvme, nas, router, server, rack, board, device temperature, internal, battery, inverter, engine,"
    " motor, compressor, coolant, boiler, flow, return, supply, exhaust, water, tank, pipe, radiator,"
    " pool, spa, tub, sauna, aquarium, terrarium, grill, bbq, meat, stove, hob, kettle, coffee, soil,"
    " plant, target, setpoint, dew, offset, duse*, prozessor*, gerate*, akku*, kessel*, vorlauf*,"
    " rucklauf*, wasser*, speicher*, heizkorper*, pflanze*, taupunkt*, soll*, bico, processador,"
    " bateria, caldeira, agua, piscina, aquario, fogao, solo, orvalho"
)
OUTDOORS = Clue(
    "outdoor*, outside, exterior, external, weather, forecast, garden, yard, backyard, patio,"
    " terrace, balcony, porch, deck, roof, greenhouse, aussen*, draussen, wetter*, garten*,"
    " terrasse*, balkon*, gewachshaus*, externa, externo, fora, jardim, quintal, varanda, sacada,"
    " terraco, estufa"
)
UNHEATED = Clue(
    "garage*, shed, cellar, basement, attic, loft, crawl*, conservatory, keller*, schuppen*,"
    " dachboden*, wintergarten*, porao, sotao, galpao"
)
ROOM = Clue(
    "room*, lounge, office, study, den, nursery, laundry, toilet, wc, ensuite, bath, shower,"
    " closet, pantry, upstairs, interior, inner, indoor*, zimmer*, buro*, bad, kammer*, innen*,"
    " toilette*, quarto, sala, banheiro, lavabo, escritorio, lavanderia, despensa, interna"
)
PASSAGE = Clue(
    "kitchen, hall, hallway, landing, corridor, stairs, inside, house, home, thermostat, kuche*,"
    " flur*, diele*, cozinha, corredor, casa"
)
"""Indoors, but a door there may well lead out."""
WAY_IN = Clue(
    "entrance, entry, entryway, foyer, porch, patio, terrace, balcony, garden, yard, backyard, deck,"
    " french, gate, garage*, shed, street, outer, outside, exterior, external, haustur*, haustuer*,"
    " eingang*, wohnungstur*, hintertur*, vordertur*, terrasse*, balkon*, garten*, aussen*, hoftur*,"
    " entrada, rua, portao, varanda, sacada, quintal, jardim, externa"
)
OPENER = Clue(
    "garage door, garagedoor, opener, gate, door buzzer, door release, garagentor*, hoftor*,"
    " einfahrtstor*, turoffner*, tueroeffner*, torantrieb*, portao"
)
SIDE_OF_HOUSE = Clue(
    "front, back, rear, side, main, frontdoor, backdoor, vorne, hinten, frente, fundos, principal, lateral"
)
CHARGED = Clue(
    "phone*, ipad, tablet, laptop, macbook, watch, toothbrush, shaver, headphones, earbuds, ups,"
    " solar, powerwall, inverter, bike, ebike, scooter, handy, zahnburste*, speicher*, celular, escova"
)
LIGHT = Clue("light*, lamp*, led, licht*, leuchte*, luz, luzes, abajur")
WINDOW = Clue("window*, skylight, fenster*, janela*")
