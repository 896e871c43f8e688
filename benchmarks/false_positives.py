"""How often `graphville rate` finds a difference between conditions that are ranked at random."""

import random

from scipy import stats

from graphville.lab.experiments.rating import friedman, sign_tests

TRIALS, LEVEL = 1000, 0.05
DESIGNS = ((2, 20), (3, 12), (5, 20))


def main() -> None:
    dice = random.Random(0)
    print("| Conditions | Rankings | Friedman | Any sign test | Kruskal-Wallis |")
    print("| --- | --- | --- | --- | --- |")
    for size, count in DESIGNS:
        names, found = [f"c{n}" for n in range(size)], [0, 0, 0]
        for _ in range(TRIALS):
            orders = [dice.sample(range(1, size + 1), size) for _ in range(count)]
            rankings = [dict(zip(names, map(float, order), strict=True)) for order in orders]
            found[0] += friedman(rankings)["p"] < LEVEL
            found[1] += min(test["p_holm"] for test in sign_tests(rankings, names)) < LEVEL
            found[2] += stats.kruskal(*zip(*orders, strict=True)).pvalue < LEVEL
        print(f"| {size} | {count} | " + " | ".join(f"{n / TRIALS:.1%}" for n in found) + " |")


if __name__ == "__main__":
    main()
