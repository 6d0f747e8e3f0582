source "$(dirname "$0")/lib.sh"
needs_data

prints accuracy train "$data/pendigits/pendigits.tra" --test "$data/pendigits/pendigits.tes" --json
holds accuracy '> 0.965'
prints rmse train "$data/concrete/Concrete_Data.csv" --folds 3 --json
holds rmse '< 6'
prints accuracy train "$data/fann/thyroid.train" --test "$data/fann/thyroid.test" --json
holds accuracy '> 0.97'
prints accuracy train "$data/penguins/penguins_raw.csv" --target Species --folds 5 --json
holds accuracy '> 0.95'
