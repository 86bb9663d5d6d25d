"""The signs that a teacher's formula may hold. Each command is in LaTeX with amsmath and amssymb."""

import string
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from symbolic.notation.letters import GREEK

_TABLE = {
    "relation": "≠ne ≤le ≥ge ≈approx ∼sim ∣mid →to ⟺iff ∈in ∉notin ←leftarrow ≡equiv ∤nmid ⊂subset"
    " ⊆subseteq ⊃supset ⊇supseteq ⇒Rightarrow ⇔Leftrightarrow ⟹implies ↦mapsto ∝propto ⊥perp"
    " ≪ll ≫gg ≃simeq ≅cong ↑uparrow ↓downarrow ↔leftrightarrow ∥parallel",
    "operator": "·cdot ×times ±pm ∓mp ÷div ∪cup ∩cap ∖setminus ∧wedge ∨vee ⊕oplus",
    "sign": "⋯cdots …ldots ′prime ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⟨langle ⟩rangle ‖Vert √surd ∘circ"
    " ∀forall ∃exists ¬neg ∠angle △triangle ⋆star ♠spadesuit ♡heartsuit ♢diamondsuit ♣clubsuit",
    "letter": "πpi ΠPi ∞infty ∅emptyset ∂partial ∇nabla ℓell",
    "big": "∑sum ∏prod ∫int ⋃bigcup ⋂bigcap",
}
ACCENTS = {"overline": "‾", "hat": "^", "tilde": "~", "vec": "→", "dot": "˙"}
COMBINING = {"‾": "\u0305", "^": "\u0302", "~": "\u0303", "→": "\u20d7", "˙": "\u0307"}
FUNCTIONS = {"ln", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max", "lim", "exp"}
FUNCTIONS |= {"arcsin", "arccos", "arctan", "sec", "csc", "cot", "coth", "gcd", "det", "sup", "inf"}


def _alphabets() -> Iterator[tuple[str, str]]:
    for font, style in (("mathbb", "DOUBLE-STRUCK"), ("mathcal", "SCRIPT")):
        for c in string.ascii_uppercase:
            for block in ("MATHEMATICAL ", ""):  # ℝ and a few others were in Unicode first
                with suppress(KeyError):
                    yield unicodedata.lookup(f"{block}{style} CAPITAL {c}"), f"\\{font}{{{c}}}"


KINDS = {entry[0]: kind for kind, entries in _TABLE.items() for entry in entries.split()}
KINDS |= dict.fromkeys("=<>:", "relation") | dict.fromkeys("+−∗", "operator")
COMMANDS = {entry[0]: "\\" + entry[1:] for entries in _TABLE.values() for entry in entries.split()}
COMMANDS |= {symbol: "\\" + name.replace("amda", "ambda") for name, symbol in GREEK.items()}
COMMANDS |= dict(_alphabets())
