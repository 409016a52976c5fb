#include <novikoff/novikoff.h>

#include <cstdio>
#include <vector>

int main() {
  const std::vector<double> values = {3, 3, 4, 3, 1, 1};
  const std::vector<int32_t> labels = {1, 1, 0};
  const novikoff::Dataset data = {novikoff::Matrix::Dense(values.data(), 3, 2), labels};

  const novikoff::TrainResult run = novikoff::Train(data, {.algorithm = novikoff::Algorithm::kPla});
  const novikoff::LinearModel& plane = *run.model.linear();
  std::printf("w = (%g, %g), b = %g\n", plane.weights[0], plane.weights[1], plane.biases[0]);

  const novikoff::Model copy = novikoff::ModelFromJson(novikoff::ModelToJson(run.model));
  std::printf("row 3 scores %g\n", novikoff::Predict(copy, data.features).scores[2]);

  const novikoff::Separability proof = novikoff::CheckSeparability(data);
  novikoff::Verify(proof, data);
  std::printf("PLA needs at most %g updates\n", proof.novikoff_bound);
}
