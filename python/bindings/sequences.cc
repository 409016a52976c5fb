// Taggers and segmenters. Python's strings are read where they lie.
#include "convert.h"

namespace novikoff::python {
namespace {

std::string_view TextOf(nb::handle value, const char* what) {
  Py_ssize_t size = 0;
  if (!PyUnicode_Check(value.ptr()))
    throw nb::type_error(
        (std::string(what) + " must be a string, not " + nb::repr(value).c_str()).c_str());
  const char* bytes = PyUnicode_AsUTF8AndSize(value.ptr(), &size);
  if (bytes == nullptr) throw nb::python_error();
  return {bytes, static_cast<size_t>(size)};
}

bool IsList(nb::handle value) { return PyList_Check(value.ptr()) || PyTuple_Check(value.ptr()); }

// By sklearn-crfsuite's rules: a string or each of a list's is a feature after its name, a number
// is the name's value, and a dict goes deeper. `name` is as it was afterwards.
void AddFeatures(nb::handle features, std::string& name, int depth, Sequences& sequences) {
  if (depth > 32) throw nb::value_error("the features are nested too deeply");
  const size_t size = name.size();
  for (const auto [key, value] : nb::borrow<nb::dict>(features)) {
    name += TextOf(key, "a feature's name");
    const auto add_text = [&, stem = name.size()](nb::handle text) {
      sequences.AddCell((name += ':') += TextOf(text, "a feature in a list"));
      name.resize(stem);
    };
    if (PyUnicode_Check(value.ptr())) {
      add_text(value);
    } else if (PyDict_Check(value.ptr())) {
      AddFeatures(value, name += ':', depth + 1, sequences);
    } else if (IsList(value) || PyAnySet_Check(value.ptr())) {
      for (const nb::handle text : IsList(value)
                                       ? nb::borrow(value)
                                       : nb::module_::import_("builtins").attr("sorted")(value))
        add_text(text);
    } else if (const auto number = static_cast<float>(static_cast<double>(nb::float_(value)));
               number != 0) {
      sequences.AddCell(name, number);
    }
    name.resize(size);
  }
}

void AddCells(nb::handle token, Sequences& sequences) {
  if (PyDict_Check(token.ptr()) != 0 && sequences.kind() != TokenKind::kFeatures)
    throw nb::value_error(
        "a token is a dict of features, where the model or the first token has words");
  if (PyDict_Check(token.ptr())) {
    std::string name;
    AddFeatures(token, name, 0, sequences);
  } else if (IsList(token)) {
    for (const nb::handle cell : token) sequences.AddCell(TextOf(cell, "a token's cell"));
  } else if (sequences.kind() == TokenKind::kFeatures) {
    throw nb::value_error("a token is a word, where the model or the first token has features");
  } else {
    sequences.AddCell(TextOf(token, "a token"));
  }
}

// `tags` is None, or a list of the same shape.
Sequences SequencesOf(const nb::list& given, nb::handle tags, TokenKind kind) {
  Sequences sequences(kind);
  for (size_t k = 0; k < given.size(); ++k) {
    const nb::object own = given[k];
    if (kind == TokenKind::kCharacters) {
      for (const nb::handle word : PyUnicode_Check(own.ptr()) ? nb::make_tuple(own) : own)
        sequences.AddWords(TextOf(word, "a word"));
    } else {
      const nb::list own_tags = tags.is_none() ? nb::list() : nb::list(nb::object(tags[k]));
      if (!tags.is_none() && own_tags.size() != nb::len(own))
        throw nb::value_error(
            ("sequence " + std::to_string(k) + " does not have one tag for each token").c_str());
      size_t t = 0;
      for (const nb::handle token : own) {
        AddCells(token, sequences);
        tags.is_none() ? sequences.EndToken() : sequences.EndToken(TextOf(own_tags[t++], "a tag"));
      }
    }
    sequences.EndSequence();
  }
  return sequences;
}

// For each sequence its tags, or its words.
nb::list TagsOrWords(const Tagger& tagger, const Sequences& sequences, Hardware hardware) {
  const std::vector<int32_t> tags =
      Released(hardware, [&](const Context& context) { return Tag(tagger, sequences, context); });
  std::vector<nb::object> names;
  names.reserve(tagger.tags.size());
  for (const std::string& name : tagger.tags) names.push_back(nb::cast(name));
  nb::list all;
  for (size_t k = 0; k < sequences.size(); ++k) {
    nb::list own;
    if (tagger.kind == TokenKind::kCharacters) {
      for (const std::string_view word : WordsOf(tagger, sequences, k, tags))
        own.append(nb::str(word.data(), word.size()));
    } else {
      for (size_t t = sequences.start(k); t < sequences.start(k + 1); ++t)
        own.append(names[static_cast<size_t>(tags[t])]);
    }
    all.append(own);
  }
  return all;
}

SequenceFile FileOf(const std::filesystem::path& path, const Settings& settings) {
  return {path, settings.file.encoding, settings.table.label};
}

// The tagger, and the fields of `train --json`.
nb::tuple TrainOnFile(const std::filesystem::path& path,
                      const std::optional<std::filesystem::path>& test, const Settings& settings,
                      Hardware hardware) {
  CheckFitsTagger(settings);
  const SequenceFile tested = FileOf(test.value_or(""), settings);
  TaggerRun run = Released(hardware, [&](const Context& context) {
    return TrainTagger(FileOf(path, settings), settings.tokens.value_or(TokenKind::kWords),
                       settings.tagger(), test ? &tested : nullptr, settings.run.folds, context);
  });
  return nb::make_tuple(run.tagger, TrainingJson(run));
}

}  // namespace

void BindSequences(nb::module_& module) {
  const nb::class_<Sequences> opaque(module, "Sequences");
  module.def(
      "sequences_of",
      [](const nb::list& given, nb::handle tags, int kind) {
        return SequencesOf(given, tags, static_cast<TokenKind>(kind));
      },
      nb::arg(), nb::arg().none(), nb::arg());
  module.def(
      "read_sequences",
      [](const std::filesystem::path& path, const Settings& settings, int kind,
         const Tagger* tagger, bool with_tags) {
        const SequenceFile file = FileOf(path, settings);
        return Released({}, [&](const Context& context) {
          return tagger == nullptr ? ReadSequences(file, static_cast<TokenKind>(kind), context)
                                   : ReadSequences(file, *tagger, with_tags, context);
        });
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def(
      "train_tagger",
      [](const Sequences& sequences, const Settings& settings, const Tagger* start,
         Hardware hardware) {
        return WithNotes(hardware, [&](const Context& context) {
          return TrainTagger(sequences, settings.tagger(), context, start);
        });
      },
      nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("train_tagger_on_file", &TrainOnFile, nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg());
  nb::class_<Tagger>(module, "Tagger")
      .def_ro("tags", &Tagger::tags)
      .def_prop_ro("kind", [](const Tagger& self) { return static_cast<int>(self.kind); })
      .def("predict", &TagsOrWords)
      .def("evaluate",
           [](const Tagger& self, const Sequences& gold, Hardware hardware) {
             return EvalJson(Released(
                 hardware, [&](const Context& context) { return Evaluate(self, gold, context); }));
           })
      .def("explain",
           [](const Tagger& self, const Sequences& sequences) {
             return ExplanationJson(Explain(self, sequences, 0), self);
           })
      .def("save", &SaveTagger)
      .def("__getstate__", &TaggerToJson)
      .def("__setstate__", [](Tagger& self, const std::string& json) {
        new (&self) Tagger(std::get<Tagger>(ModelOrTaggerFromJson(json)));
      });
  module.def("load", [](const std::filesystem::path& path) {
    return std::visit([](auto&& model) { return nb::cast(std::forward<decltype(model)>(model)); },
                      LoadModelOrTagger(path));
  });
}

}  // namespace novikoff::python
