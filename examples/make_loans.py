"""Writes loans.csv, applications.csv and defaults.csv: made-up rows, labelled by noisy rules."""

import csv
import math
import random
from pathlib import Path

HOMES = {"own": 0.9, "mortgage": 0.3, "rent": -0.5}
JOBS = {"salaried": 0.6, "self-employed": -0.2, "unemployed": -2.4}
DEPENDENTS = {"0": 0.3, "1": 0.1, "2": -0.1, "3+": -0.7}


def application(number: int, dice: random.Random) -> dict[str, object]:
    age = dice.randint(21, 68)
    job = dice.choices(list(JOBS), [7, 2, 1])[0]
    income = round(dice.lognormvariate(10.0 if job == "unemployed" else 10.8, 0.35), -2)
    debt = round(dice.lognormvariate(9.2, 0.7), -2)
    late = dice.choices(range(5), [12, 4, 2, 1, 1])[0]
    home = dice.choice(list(HOMES))
    dependents = dice.choices(list(DEPENDENTS), [5, 2, 2, 1])[0]
    merit = (income - 2 * debt) / 14_000 + age / 50 - 1.1 * late - 1.3
    merit += HOMES[home] + JOBS[job] + DEPENDENTS[dependents] + dice.gauss(0, 0.7)
    return {
        "application_id": f"A{number:04}",
        "age": age,
        "income": "" if dice.random() < 0.03 else int(income),
        "debt": int(debt),
        "late_payments": late,
        "home": "" if dice.random() < 0.03 else home,
        "employment": job,
        "dependents": dependents,
        "approved": "yes" if merit > 0 else "no",
    }


def past_loan(number: int, dice: random.Random) -> dict[str, object]:
    age = dice.randint(19, 75)
    card_use = round(dice.betavariate(1, 2), 2)
    late = dice.choices(range(4), [16, 3, 1, 0.5])[0]
    income = round(dice.lognormvariate(10.7, 0.5), -2)
    is_undeclared = dice.random() < 0.08
    odds = 9 * max(0, card_use - 0.5) + 1.5 * math.sqrt(late) + max(0, 30 - age) / 8 - 4.8
    odds += 1.5 if is_undeclared else 10.7 - math.log(income)
    return {
        "loan_id": f"L{number:04}",
        "age": age,
        "income": "" if is_undeclared else int(income),
        "card_use": card_use,
        "late_payments": late,
        "defaulted": "yes" if dice.random() < 1 / (1 + math.exp(-odds)) else "no",
    }


def write(name: str, rows: list[dict[str, object]], columns: list[str]) -> None:
    with (Path(__file__).parent / name).open("w", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    dice = random.Random(1962)
    rows = [application(number, dice) for number in range(1, 607)]
    write("loans.csv", rows[:600], list(rows[0]))
    write("applications.csv", rows[600:], list(rows[0])[:-1])
    past = [past_loan(number, dice) for number in range(1, 2001)]
    write("defaults.csv", past, list(past[0]))
