"""Writes messages.csv: made-up messages to a shop, and the desk that each one went to."""

import csv
import random
from pathlib import Path

PHRASES = {
    "billing": ["I was charged twice", "the invoice is wrong", "when do I get my refund"],
    "delivery": ["my parcel has not come", "the box arrived damaged", "where is the courier"],
}
OPENINGS = ["Hello,", "Good morning.", "Sorry, but", "Help!", "Once again:", ""]
CLOSINGS = ["Thank you.", "Please call me.", "It is urgent!", "This is my first order.", ""]

dice = random.Random(1)
with (Path(__file__).parent / "messages.csv").open("w", newline="") as file:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["message", "amount", "desk"])
    for _ in range(80):
        desk = dice.choice(list(PHRASES))
        parts = dice.choice(OPENINGS), dice.choice(PHRASES[desk]) + ".", dice.choice(CLOSINGS)
        writer.writerow([" ".join(parts).strip(), dice.randrange(5, 200), desk])
