// FANN on the shapes of trainDense, with its quick piecewise sigmoid. It has no mini-batches, so it
// updates after each example or each pass. Items are examples.
#include <benchmark/benchmark.h>
#include <floatfann.h>

#include <algorithm>
#include <vector>

#include "core/math/random.h"

namespace {

void trainFann(benchmark::State& state, const std::vector<unsigned>& sizes) {
  constexpr unsigned rows = 512;
  fann* network = fann_create_standard_array(sizes.size(), sizes.data());
  fann_set_activation_function_hidden(network, FANN_SIGMOID_SYMMETRIC_STEPWISE);
  fann_set_activation_function_output(network, FANN_LINEAR);
  fann_set_training_algorithm(network,
                              state.range(0) == 1 ? FANN_TRAIN_BATCH : FANN_TRAIN_INCREMENTAL);
  fann_set_learning_rate(network, 0.001F);
  fann_train_data* examples = fann_create_train(rows, sizes.front(), sizes.back());
  glia::Random random(1);
  std::generate_n(examples->input[0], rows * sizes.front(), [&] { return random.uniform(-1, 1); });
  std::generate_n(examples->output[0], rows * sizes.back(), [&] { return random.uniform(); });
  for ([[maybe_unused]] auto round : state) fann_train_epoch(network, examples);
  state.counters["items"] = {rows, benchmark::Counter::kIsIterationInvariantRate};
  fann_destroy_train(examples);
  fann_destroy(network);
}
BENCHMARK_CAPTURE(trainFann, 2_16_16_8, {2, 16, 16, 8})->ArgName("batch")->DenseRange(0, 1);
BENCHMARK_CAPTURE(trainFann, 64_64_10, {64, 64, 10})->ArgName("batch")->DenseRange(0, 1);
BENCHMARK_CAPTURE(trainFann, 784_128_10, {784, 128, 10})->ArgName("batch")->DenseRange(0, 1);

}  // namespace
