// KenLM's side of benches/lm.rs: tokenized text in memory to scores, with a probing model.
// usage: kenlm_timer MODEL TEXT PASSES
// Prints the CPU seconds of the fastest pass, and the total log10 probability.

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <string>
#include <vector>

#include "lm/model.hh"
#include "util/tokenize_piece.hh"

static double score(const lm::ngram::ProbingModel &model, const std::string &sentence) {
  const auto &vocabulary = model.GetVocabulary();
  lm::ngram::State states[2] = {model.BeginSentenceState()};
  int current = 0;
  double sum = 0;
  for (util::TokenIter<util::SingleCharacter, true> word(sentence, ' '); word; ++word) {
    sum += model.Score(states[current], vocabulary.Index(*word), states[!current]);
    current = !current;
  }
  return sum + model.Score(states[current], vocabulary.EndSentence(), states[!current]);
}

int main(int argc, char **argv) {
  if (argc != 4) return 2;
  const lm::ngram::ProbingModel model(argv[1]);
  std::vector<std::string> sentences;
  std::ifstream text(argv[2]);
  for (std::string line; std::getline(text, line);) sentences.push_back(line);

  double fastest = 1e9, total = 0;
  for (int pass = std::stoi(argv[3]); pass > 0; --pass) {
    const std::clock_t start = std::clock();
    total = 0;
    for (const auto &sentence : sentences) total += score(model, sentence);
    fastest = std::min(fastest, double(std::clock() - start) / CLOCKS_PER_SEC);
  }
  std::printf("%.9f %.4f\n", fastest, total);
}
