"""Labelled turns in words that no rule knows, for a fit to learn from."""

from woz_core.acts import parse_acts
from woz_core.corpus.records import Dialogue, Turn, UserTurn

SLANG = {
    "gimme the digits": "request(phone)",
    "siamese grub": "inform(food=thai)",
    "stuff thai": "deny(food=thai)",
    "stuff indian": "deny(food=indian)",
    "indian grub": "inform(food=indian)",
    "thai grub up north": "inform(food=thai)&inform(area=north)",
    "yes south": "inform(area=south)",
}


def corpus(origin="wizard", source="live", subjects=12):
    turns = [Turn(user=UserTurn(text, 0, parse_acts(acts), origin)) for text, acts in SLANG.items()]
    return [
        Dialogue(id=f"{n}", subject=f"{n}", source=source, turns=turns) for n in range(subjects)
    ]
