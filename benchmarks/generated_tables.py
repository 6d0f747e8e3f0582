"""A long table of the kind that suits trees: thresholds, interactions, categories and useless columns."""

import numpy as np
import pandas as pd


def draw(rows, seed=1):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 30)).round(4)
    x[:, :4] = np.exp(x[:, :4]).round(4)
    shop, region = random.integers(300, size=rows), random.integers(8, size=rows)
    by_shop, by_region = random.normal(size=300), random.normal(size=8)
    target = (2.0 * (x[:, 0] > 1.5) - 1.5 * (x[:, 1] < 0.4) + np.log(x[:, 2])
              + 2.0 * (x[:, 4] > 0.3) * (x[:, 5] < 0.8) + x[:, 6] * x[:, 7] + np.sin(2 * x[:, 8])
              + 1.5 * (np.abs(x[:, 9]) < 0.25) + 0.7 * by_shop[shop] + by_region[region] * x[:, 10]
              + random.normal(size=rows))
    table = pd.DataFrame(x, columns=[f"x{i}" for i in range(x.shape[1])])
    return table.assign(shop=np.char.add("s", shop.astype(str)), region=np.char.add("r", region.astype(str)),
                        target=target.round(4))
