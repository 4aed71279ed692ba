#pragma once

#include "measure/session/session.hpp"

namespace benchgate {

/// Lists the lasting `{cache}` before a command writes to it directly, so that a download which was cut off
/// does not pass for a whole one. It holds the downloads' lock.
class DownloadJournal {
 public:
  /// Undoes what a command that was cut off did there.
  DownloadJournal(Session& session, const fs::path& cache);

  /// Whether a command is under way, or was cut off.
  static bool is_open(const fs::path& cache);

  void open() const;
  /// The command ran to its end.
  void close() const;

 private:
  void undo() const;

  fs::path cache_;
  FileLock lock_;
};

}  // namespace benchgate
