// The settings of a trainer: merging and storing.
#include "core/learning/settings.h"

#include <limits>

#include "core/error.h"

namespace glia {
namespace {

void forEachSetting(auto visit) {
  using Settings = TrainingSettings;
  visit("seed", &Settings::seed);
  visit("epochs", &Settings::epochs);
  visit("seconds", &Settings::seconds);
  visit("learnrate", &Settings::learnRate);
  visit("batch", &Settings::batch);
  visit("optimizer", &Settings::optimizer);
  visit("decay", &Settings::decay);
  visit("dropout", &Settings::dropout);
  visit("validation", &Settings::validation);
  visit("patience", &Settings::patience);
  visit("restarts", &Settings::restarts);
  visit("pace", &Settings::pace);
  visit("scaling", &Settings::scaling);
  visit("task", &Settings::task);
}

}  // namespace

TrainingSettings TrainingSettings::overriddenBy(const TrainingSettings& other) const {
  TrainingSettings merged = *this;
  forEachSetting([&](const char*, auto setting) {
    if (other.*setting) merged.*setting = other.*setting;
  });
  return merged;
}

Record TrainingSettings::store() const {
  Record record;
  forEachSetting([&]<typename T>(const char* name, std::optional<T> TrainingSettings::* setting) {
    const auto& value = this->*setting;
    if (!value) return;
    if constexpr (std::is_enum_v<T>) {
      record.setText(name, nameOf(*value));
    } else {
      record.setNumber(name, *value);
    }
  });
  return record;
}

TrainingSettings TrainingSettings::restore(const Record& record) {
  TrainingSettings settings;
  forEachSetting([&]<typename T>(const char* name, std::optional<T> TrainingSettings::* setting) {
    if (!record.has(name)) return;
    if constexpr (std::is_enum_v<T>) {
      settings.*setting = fromName<T>(record.text(name));
    } else {
      const double value = record.number(name);
      if (value < 0 || value > std::numeric_limits<T>::max()) {
        throw Error("the stored '{}' is out of range", name);
      }
      settings.*setting = static_cast<T>(value);
    }
  });
  if (settings.batch == 0 || settings.dropout >= 1.0F || settings.validation >= 1.0F) {
    throw Error("a stored training setting is out of range");
  }
  return settings;
}

}  // namespace glia
