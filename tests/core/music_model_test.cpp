// The note model: its tokens, gradients and files, the honesty of its scores, and its steering.
#include <cmath>
#include <set>

#include "core/formats/model_file.h"
#include "core/music/composing.h"
#include "core/music/harmonizer.h"
#include "core/music/music_passes.h"
#include "core/music/music_training.h"
#include "tests/support/checks.h"

using namespace glia;
using namespace glia::test;

namespace {

Note noteAt(double beat, int pitch, float beats = 0.5F, int channel = 0) {
  return {.beat = beat,
          .beats = beats,
          .pitch = static_cast<uint8_t>(pitch),
          .channel = static_cast<uint8_t>(channel)};
}

// A wandering tune in C major, in eighths and triplets, over a bass note on each beat.
Piece tune(uint64_t seed, int beats = 48) {
  constexpr std::array scale{60, 62, 64, 65, 67, 69, 71, 72};
  Random random(seed);
  Piece piece;
  int degree = 0;
  for (int beat = 0; beat < beats; ++beat) {
    const int notes = random.chance(0.25F) ? 3 : 2;
    for (int index = 0; index < notes; ++index) {
      degree = std::clamp(degree + random.below(3) - 1, 0, 7);
      piece.notes.push_back(noteAt(beat + 1.0 * index / notes, scale[degree], 1.0F / notes));
    }
    piece.notes.push_back(noteAt(beat, beat % 2 == 0 ? 36 : 43, 1, 1));
  }
  piece.settle();
  return piece;
}

Corpus tunes(int count, uint64_t seed) {
  Corpus corpus;
  for (int index = 0; index < count; ++index) corpus.add(tune(seed + index));
  return corpus;
}

MusicModel trainedOn(const Corpus& corpus, int epochs) {
  MusicModel model;
  TrainingMonitor monitor;
  trainMusic(model, corpus, {.epochs = epochs, .batch = 4}, monitor);
  return model;
}

const MusicModel& tuneModel() {
  static const MusicModel model = trainedOn(tunes(24, 1), 6);
  return model;
}

Predictor partWayThrough(const MusicModel& model, size_t notes) {
  Predictor predictor;
  predictor.setModels(&model);
  const std::vector<Token> tokens = tokenize(tune(100));
  for (size_t index = 0; index < notes; ++index) predictor.score(tokens[index]);
  return predictor;
}

std::vector<Note> play(const Steering& steering, size_t notes = 300) {
  return compose(tuneModel(), notes, 1, steering).notes;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(music_model)

BOOST_AUTO_TEST_CASE(tokens_keep_triplets_and_the_spread_of_a_chord) {
  Piece piece;
  piece.notes = {noteAt(8, 60), noteAt(8 + 2.0 / 48, 72), noteAt(8 + 1.0 / 3, 64, 2.0F / 3)};
  piece.settle();
  const std::vector<Token> tokens = tokenize(piece);
  BOOST_TEST(noteOf(tokens[0]).pitch == 72);
  BOOST_TEST(noteOf(tokens[0]).beat == 2.0 / 48);
  BOOST_TEST(tokens[1].onset == 0);
  BOOST_TEST(noteOf(tokens[2]).beat == 1.0 / 3);
  BOOST_TEST(noteOf(tokens[2]).beats == 2.0F / 3);
}

BOOST_AUTO_TEST_CASE(every_time_class_is_a_later_onset_than_the_one_before) {
  for (Tick last = -50; last < 50; ++last) {
    for (int gap = 1; gap < classesOf(Field::time); ++gap) {
      BOOST_REQUIRE(onsetAfter(last, gap) > onsetAfter(last, gap - 1));
      BOOST_REQUIRE(timeClass(last, onsetAfter(last, gap)) == gap);
    }
  }
}

BOOST_AUTO_TEST_CASE(gradient_agrees_with_finite_differences) {
  const std::vector<Token> tokens = tokenize(tune(1));
  MusicModel model;
  NoteBatch batch(2, 6);
  NoteFeeder({{tokens, 60, 66}, {tokens, 90, 96}}, 2).fill(batch);
  std::fill_n(batch.fields[indexOf(Field::chord)].answers.begin(), batch.rows(), unknown);
  MusicPasses passes(model, batch);
  Random random;
  const double before = passes.findGradient(model, batch, 0, random);

  // One small step of plain descent shows the gradient, and must gain its length squared.
  constexpr float rate = 1e-3F;
  MusicModel stepped = model;
  Optimizer optimizer({.kind = OptimizerKind::sgd});
  passes.enrol(stepped, optimizer);
  optimizer.step(rate);
  for (size_t index = 0; index < model.matrices().size(); ++index) {
    MusicModel probe = model;
    Matrix& changed = *probe.matrices()[index];
    const std::vector<float> from = changed.values();
    const std::vector<float> to = stepped.matrices()[index]->values();
    double squares = 0;
    for (size_t at = 0; at < to.size(); ++at) squares += std::pow(to[at] - from[at], 2);
    if (squares == 0) continue;
    const auto stretch = static_cast<float>(1e-3 * rate / squares);
    const auto lossAt = [&](float sign) {
      std::vector<float> values = from;
      for (size_t at = 0; at < to.size(); ++at) values[at] += sign * stretch * (to[at] - from[at]);
      changed = Matrix(changed.rows(), changed.columns(), values);
      return passes.findLoss(probe, batch) / batch.rows();
    };
    BOOST_TEST(lossAt(-1) - lossAt(1) == 2e-3, boost::test_tools::tolerance(0.1));
  }
  BOOST_TEST(passes.findLoss(model, batch) == before, boost::test_tools::tolerance(1e-5));
}

// A leak from the answer into its own question would push these sums above 1.
BOOST_AUTO_TEST_CASE(scores_are_of_a_normalised_causal_distribution) {
  for (const size_t heard : {0, 1, 77, 120}) {
    const Predictor start = partWayThrough(tuneModel(), heard);
    const Token next = tokenize(tune(100))[heard];
    Predictor predictor;
    const auto sum = [&](int choices, double Surprise::* cost, auto&& change) {
      double total = 0;
      for (int choice = 0; choice < choices; ++choice) {
        Token token = next;
        change(token, choice);
        predictor = start;
        total += std::exp(-(predictor.score(token).*cost));
      }
      return total;
    };
    const auto close = boost::test_tools::tolerance(1e-3);
    for (const auto& pair : {std::pair{Field::part, &Surprise::part},
                             {Field::pitch, &Surprise::pitch},
                             {Field::duration, &Surprise::duration},
                             {Field::velocity, &Surprise::velocity}}) {
      const auto change = [&](Token& token, int choice) { token.set(pair.first, choice); };
      BOOST_TEST(sum(classesOf(pair.first), pair.second, change) == 1, close);
    }
    const auto move = [&](Token& token, int choice) {
      token.onset = onsetAfter(ticksOf(start.lastOnset()), choice / 4);
      token.set(Field::lag, choice % 4);
    };
    BOOST_TEST(sum(4 * classesOf(Field::time), &Surprise::time, move) == 1, close);
  }
}

BOOST_AUTO_TEST_CASE(draws_come_as_often_as_scores_say) {
  const Predictor start = partWayThrough(tuneModel(), 77);
  Predictor predictor = start;
  Random random;
  const DrawnNote one = predictor.draw({}, random);
  constexpr int draws = 3000;
  int same = 0;
  for (int index = 0; index < draws; ++index) same += predictor.draw({}, random).note == one.note;
  const double expected = draws * std::exp(-predictor.score(one.note).total());
  BOOST_TEST(std::abs(same - expected) < 4 * std::sqrt(expected));
}

BOOST_AUTO_TEST_CASE(random_pitches_never_score_below_their_entropy) {
  Random random;
  const auto noise = [&](int pieces) {
    Corpus corpus;
    for (int index = 0; index < pieces; ++index) {
      Piece piece;
      for (int beat = 0; beat < 200; ++beat) {
        piece.notes.push_back(noteAt(beat, 48 + random.below(24)));
      }
      piece.settle();
      corpus.add(piece);
    }
    return corpus;
  };
  const MusicModel model = trainedOn(noise(15), 4);
  const Surprise surprise = evaluate(model, noise(10));
  BOOST_TEST(surprise.pitch / 2000 > std::log(24));
  BOOST_TEST(surprise.pitch / 2000 < std::log(24) + 0.3);
  BOOST_TEST(surprise.time / 2000 < 0.05);
}

BOOST_AUTO_TEST_CASE(training_is_repeatable_and_files_are_exact) {
  const auto bytes = [](const MusicModel& model) { return encodeRecord(model.store()); };
  const MusicModel model = trainedOn(tunes(2, 1), 1);
  BOOST_TEST((bytes(model) == bytes(trainedOn(tunes(2, 1), 1))));
  const MusicModel restored(decodeRecord(bytes(model)));
  BOOST_TEST((compose(restored, 50, 1).notes == compose(model, 50, 1).notes));

  Record damaged = model.store();
  damaged.setRecord("shared", Dense(3, 3).store());
  BOOST_TEST(contains(errorOf([&] { return MusicModel(damaged); }), "not those of a music model"));
  BOOST_TEST(contains(errorOf([] { trainedOn({}, 1); }), "no notes"));
}

BOOST_AUTO_TEST_CASE(a_single_note_is_a_corpus) {
  Piece piece;
  piece.notes = {noteAt(0, 64)};
  piece.settle();
  BOOST_TEST(compose(trainedOn(Corpus({piece}), 20), 40, 1).notes.size() == 40U);
}

BOOST_AUTO_TEST_CASE(fine_tuning_learns_the_player_and_keeps_the_style) {
  Piece playing;
  for (int index = 0; index < 60; ++index) {
    playing.notes.push_back(noteAt(index * 0.25, 80 + index * 5 % 7, 0.1F, 5));
  }
  playing.settle();
  MusicModel model = tuneModel();
  struct : TrainingMonitor {
    bool stop = true;
    bool cancelled() override { return stop; }
  } monitor;
  fineTuneMusic(model, playing, 1, monitor);
  BOOST_TEST((encodeRecord(model.store()) == encodeRecord(tuneModel().store())));
  monitor.stop = false;
  fineTuneMusic(model, playing, 1, monitor);
  const Corpus corpus({playing});
  BOOST_TEST(evaluate(model, corpus).total() < evaluate(tuneModel(), corpus).total());
  BOOST_TEST(model.style.parts == tuneModel().style.parts);
}

BOOST_AUTO_TEST_CASE(a_score_stays_on_its_grid_and_in_its_parts) {
  int triplets = 0;
  for (const Note& note : play({}, 3000)) {
    const int tick = wrap(ticksOf(note.beat), beatTicks);
    BOOST_REQUIRE(isExact(tick));
    BOOST_REQUIRE(note.channel < 2);
    triplets += tick == 16 || tick == 32;
  }
  BOOST_TEST(triplets > 50);
}

BOOST_AUTO_TEST_CASE(steering_binds_every_note) {
  std::set<double> onsets;
  for (const Note& note : play({.pitchTemperature = 3,
                                .rhythmTemperature = 2,
                                .low = 50,
                                .high = 70,
                                .scale = 0b010010101001,
                                .parts = 1 << 3,
                                .polyphony = 1,
                                .grid = 2})) {
    BOOST_REQUIRE(note.pitch >= 50 && note.pitch <= 70 && note.channel == 3);
    BOOST_REQUIRE((0b010010101001 & pitchClassBit(note.pitch)) != 0);
    BOOST_REQUIRE(std::fmod(note.beat, 0.5) == 0);
    BOOST_REQUIRE(onsets.insert(note.beat).second);
  }
  // No note of this scale is in range, so the scale gives way.
  BOOST_TEST(play({.low = 61, .high = 61, .scale = 1}, 1)[0].pitch == 61);
  const auto onsetsPerBeat = [](float density) {
    std::set<double> beats;
    for (const Note& note : play({.density = density}, 900)) beats.insert(note.beat);
    return beats.size() / *beats.rbegin();
  };
  BOOST_TEST(onsetsPerBeat(0.5F) < 0.85 * onsetsPerBeat(1));
  BOOST_TEST(onsetsPerBeat(2) > 1.2 * onsetsPerBeat(1));
  BOOST_TEST(play({.pitchTemperature = 0, .rhythmTemperature = 0}).back().beat > 10);
}

BOOST_AUTO_TEST_CASE(time_can_be_fixed_or_put_off) {
  Predictor predictor = partWayThrough(tuneModel(), 30);
  Random random;
  BOOST_TEST(predictor.draw({.onset = 20.25}, random).onset == 20.25);
  const double onset = predictor.draw({.earliest = 1000.1}, random).onset;
  BOOST_TEST((onset >= 1000.1 && onset < 1025));
}

BOOST_AUTO_TEST_CASE(memory_outlasts_a_new_model_and_knows_a_copy) {
  const MusicModel other(2);
  Predictor predictor;
  predictor.setModels(&tuneModel());
  const auto pitchAt = [](int index) { return 50 + Random(index % 20).below(30); };
  for (int index = 0; index < 3000; ++index) predictor.observe(noteAt(index, pitchAt(index), 0));
  BOOST_TEST(predictor.copiedLength() > 2900);
  predictor.setModels(&other);
  Random random;
  const Steering byHeart{.pitchTemperature = 0, .rhythmTemperature = 0, .memory = 1};
  BOOST_TEST(predictor.draw(byHeart, random).note.pitch == pitchAt(3000));
}

BOOST_AUTO_TEST_CASE(left_to_itself_it_leaves_a_loop_and_begins_new_pieces) {
  Predictor predictor;
  predictor.setModels(&tuneModel());
  for (int index = 0; index < 600; ++index)
    predictor.observe(noteAt(index * 0.5, 60 + index % 3 * 2));
  Predictor looping = predictor;
  Random random;
  int shortest = predictor.copiedLength();
  for (int index = 0; index < 40; ++index) {
    predictor.observe(predictor.draw({.pitchTemperature = 0, .rhythmTemperature = 0}, random));
    shortest = std::min(shortest, predictor.copiedLength());
  }
  BOOST_TEST(shortest < 8);

  for (int index = 600; index < 1700; ++index) {
    looping.observe(DrawnNote{noteAt(index * 0.5, 60 + index % 3 * 2), index * 0.5});
  }
  BOOST_TEST(looping.copiedLength() < 100);
}

BOOST_AUTO_TEST_CASE(a_length_told_late_is_as_good_as_known) {
  Predictor known = partWayThrough(tuneModel(), 30);
  Predictor late = known;
  const double beat = known.lastOnset() + 1;
  known.observe(noteAt(beat, 64, 0.5F));
  late.observe(noteAt(beat, 64, 0));
  late.release(64, 0, 0.5F);
  const Note next = noteAt(beat + 0.5, 65);
  BOOST_TEST(late.score(next).total() == known.score(next).total());
}

BOOST_AUTO_TEST_CASE(a_blend_is_the_mixture_of_its_models) {
  const MusicModel other = trainedOn(tunes(2, 1), 4);
  const auto probability = [&](float blend) {
    Predictor predictor = partWayThrough(tuneModel(), 30);
    predictor.setModels(&tuneModel(), &other);
    return std::exp(-predictor.score(tokenize(tune(100))[30], {.blend = blend}).total());
  };
  BOOST_TEST(probability(0.25F) == 0.75 * probability(0) + 0.25 * probability(1),
             boost::test_tools::tolerance(0.03));
}

BOOST_AUTO_TEST_CASE(harmony_is_full_in_range_and_free_of_parallels_under_any_melody) {
  Predictor predictor;
  predictor.setModels(&tuneModel());
  Harmonizer harmonizer;
  Random random;
  std::optional<FourParts> last;
  for (int beat = 0, melody = 70; beat < 300; ++beat) {
    melody = std::clamp(melody + random.below(9) - 4, 62, 81);
    const Voicing below = harmonizer.harmonize(noteAt(beat, melody, 0), predictor, {}, random);
    const FourParts voices{melody, below[0], below[1], below[2]};
    BOOST_REQUIRE(melody > below[0] && below[0] > below[1] && below[1] > below[2]);
    BOOST_REQUIRE(below[2] >= 36);
    std::set<int> classes;
    for (const int pitch : voices) classes.insert(pitch % octave);
    BOOST_REQUIRE(classes.size() >= 3);
    BOOST_REQUIRE(!last || !hasParallels(*last, voices));
    last = voices;
  }
  for (int melody = 0; melody < pitchCount; ++melody) {
    for (const int pitch : harmonizer.harmonize(noteAt(300, melody), predictor, {}, random)) {
      BOOST_REQUIRE(pitch >= -1 && pitch < melody);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_cadence_closes_on_the_tonic_of_the_given_key) {
  Predictor predictor;
  Harmonizer harmonizer;
  Random random;
  harmonizer.setKey(Key{7, false});
  Voicing last{};
  for (const int melody : {74, 72, 71, 69, 67}) {
    if (melody == 69) harmonizer.cadence();
    last = harmonizer.harmonize(noteAt(74 - melody, melody), predictor, {}, random);
    if (melody == 69)
      BOOST_TEST((pitchClassBit(last[0]) | pitchClassBit(last[1]) | pitchClassBit(last[2])) &
                 pitchClassBit(6));
  }
  BOOST_TEST(last[2] % octave == 7);
  BOOST_TEST((pitchClassBit(last[0]) | pitchClassBit(last[1])) ==
             (pitchClassBit(11) | pitchClassBit(2)));
}

BOOST_AUTO_TEST_SUITE_END()
