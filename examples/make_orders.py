"""Writes orders.conll, new-orders.txt and spaced.txt: made-up requests."""

import random
from pathlib import Path

SLOTS = {
    "ITEM": [
        "green tea",
        "rye bread",
        "olive oil",
        "coffee",
        "brown rice",
        "honey",
        "dark chocolate",
    ],
    "CITY": ["Oslo", "New York", "Lima", "Cape Town", "Osaka", "Porto", "San Diego", "Accra"],
    "DAY": ["Monday", "next Friday", "tomorrow", "Sunday", "next week", "today"],
    "COUNT": ["2", "12", "three", "40", "a dozen", "six"],
}
PATTERNS = [
    "Please send COUNT boxes of ITEM to CITY",
    "We need ITEM in CITY by DAY",
    "Can you ship COUNT bags of ITEM DAY ?",
    "Our shop in CITY is out of ITEM",
    "Deliver the ITEM to CITY DAY , thanks",
    "I would like COUNT packs of ITEM",
]
# Chinese for who, when, does and what.
PARTS = [
    ["我", "我们", "他", "老师", "学生", "朋友"],
    ["今天", "明天", "常常", "也", "不"],
    ["喜欢", "买", "学习", "看", "需要"],
    ["中文", "书", "电影", "新 电脑", "绿茶", "音乐"],
]


def order(dice: random.Random) -> str:
    lines = []
    for word in dice.choice(PATTERNS).split():
        words = dice.choice(SLOTS[word]).split() if word in SLOTS else []
        lines += [f"{own} {'I' if k else 'B'}-{word}" for k, own in enumerate(words)] or [
            f"{word} O"
        ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    dice, folder = random.Random(1958), Path(__file__).parent
    (folder / "orders.conll").write_text("\n".join(order(dice) for _ in range(80)))
    (folder / "new-orders.txt").write_text("Please send 7 boxes of black tea to Buenos Aires\n")
    sentences = (" ".join(map(dice.choice, PARTS)) + " 。\n" for _ in range(60))
    (folder / "spaced.txt").write_text("".join(sentences), encoding="utf-8")
