source "$(dirname "$0")/lib.sh"

# A user's FANN program. Given an activation too, it trains and saves a network instead.
cat >user.c <<'END'
#include <stdio.h>
#include <stdlib.h>

#include <floatfann.h>

void fann_seed_rand(void) { srand(1); }

int main(int argc, char **argv) {
  struct fann_train_data *data = fann_read_train_from_file(argv[2]);
  if (argc > 3) {
    struct fann *ann = fann_create_standard(3, data->num_input, 8, data->num_output);
    fann_set_activation_function_hidden(ann, FANN_SIGMOID_SYMMETRIC);
    fann_set_activation_function_output(ann, atoi(argv[3]));
    fann_train_on_data(ann, data, 200, 0, 0);
    return fann_save(ann, argv[1]);
  }
  struct fann *ann = fann_create_from_file(argv[1]);
  printf("\"outputs\":%u\n", fann_get_num_output(ann));
  if (fann_get_num_output(ann) != data->num_output) return 0;
  unsigned close = 0;
  for (unsigned r = 0; r < data->num_data; ++r) {
    const float *out = fann_run(ann, data->input[r]);
    for (unsigned o = 0; o < data->num_output; ++o) close += fabs(out[o] - data->output[r][o]) < 0.3;
  }
  printf("\"close\":%f\n", close / (double)(data->num_data * data->num_output));
}
END
cc user.c -o user -lfloatfann -lm

# rows OUTPUTS LOW HIGH: classes that two inputs tell apart. One output stands for two classes.
rows() {
  awk -v n="$1" -v low="$2" -v high="$3" 'BEGIN { print 240, 2, n
    for (i = 0; i < 240; i++) {
      class = i % (n > 1 ? n : 2)
      print 2 * class + (i * 37 % 101) / 100, (i * 53 % 97) / 20
      for (o = 0; o < n; o++) printf "%s ", (n > 1 ? class == o : class) ? high : low
      print ""
    } }' >rows.train
}

# drops_in OUTPUTS ARGUMENT...: the model that those arguments train serves the user's program.
drops_in() {
  kbcc train rows.train "${@:2}" -o new.json >/dev/null
  kbcc export new.json -o new.net 2>err.txt && [[ ! -s err.txt ]] || fail "the export said: $(cat err.txt)"
  ./user new.net rows.train >out.txt
  holds outputs "== $1"
  holds close '> 0.9'
}

# The outputs, their two values, and FANN's activation: a sigmoid, symmetric or stepwise.
for kind in '1 -1 1 5' '2 0 1 4' '2 -1 1 5' '3 -1 1 6' '3 0 1 3'; do
  read -r outputs low high activation <<<"$kind"
  rows "$outputs" "$low" "$high"
  ./user old.net rows.train "$activation"
  drops_in "$outputs" --from old.net --method backprop --prune
  drops_in "$outputs" --source old.net
done
