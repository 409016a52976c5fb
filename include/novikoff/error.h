// The exceptions that the library throws. It never prints and never exits.
#pragma once

#include <stdexcept>
#include <string>

namespace novikoff {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The rows, the labels or a stored file cannot be used.
class DataError : public Error {
 public:
  using Error::Error;
};

// An option is out of range, or two options contradict each other.
class OptionError : public Error {
 public:
  using Error::Error;
};

// The operating system refused a read or a write.
class FileError : public Error {
 public:
  FileError(int error_number, const std::string& message) : Error(message), number(error_number) {}

  // As errno.
  int number;
};

// The progress callback asked to stop.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace novikoff
