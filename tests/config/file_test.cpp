#include <sys/stat.h>

#include <filesystem>
#include <fstream>

#include "staircase.hpp"
#include "support/scratch.hpp"
#include "watching.hpp"
#include "write_tracker.hpp"

namespace vt::test {
namespace {

namespace fs = std::filesystem;

class File : public Watching {
 protected:
  File() { quick.timeout = std::chrono::milliseconds(200); }

  void save(const std::string& text) const { scratch.write(file, text); }

  // Writes to `path` a first half that is valid TOML, stalls until the watch has had its chance to
  // apply that, and then finishes.
  void expect_to_wait_for_the_writer(const ConfigWatch& watch, const fs::path& path) {
    std::ofstream out(path);
    out << "[other]\npermits = 1\n" << std::flush;
    EXPECT_TRUE(fails_with(watch, "is writing the file and has not closed it"));
    EXPECT_EQ(limit(), 3);
    EXPECT_EQ(watch.status().reloads, 1U);
    out << permits(40);
    out.close();
    EXPECT_TRUE(limit_becomes(40));
  }

  Scratch scratch;
  fs::path file = scratch.write("配置 files/limits.toml", permits(3));
};

TEST_F(File, IsAppliedBeforeWatchConfigReturnsAndFollowedWithTheDefaults) {
  const ConfigWatch watch = watch_config(file);
  EXPECT_EQ(limit(), 3);
  save(permits(4));
  EXPECT_TRUE(limit_becomes(4));
}

TEST_F(File, AnEditThatKeepsTheSizeAndTheTimeIsSeen) {
  const ConfigWatch watch = watch_config(file, quick);
  const fs::file_time_type saved = fs::last_write_time(file);
  save(permits(4));
  fs::last_write_time(file, saved);
  EXPECT_TRUE(limit_becomes(4));
}

TEST_F(File, RenamedOverAgainAndAgain) {
  const ConfigWatch watch = watch_config(file, quick);
  for (const int count : {4, 5, 6}) {
    fs::rename(scratch.write("new", permits(count)), file);
    EXPECT_TRUE(limit_becomes(count));
  }
}

TEST_F(File, SwappedBySymlinkAsKubernetesDoes) {
  scratch.write("..1/limits.toml", permits(1));
  fs::create_symlink("..1", scratch / "..data");
  fs::create_symlink("..data/limits.toml", scratch / "limits.toml");
  const ConfigWatch watch = watch_config(scratch / "limits.toml", quick);
  EXPECT_EQ(limit(), 1);
  for (const int count : {2, 3}) {
    const std::string folder = ".." + std::to_string(count);
    scratch.write(folder + "/limits.toml", permits(count));
    fs::create_symlink(folder, scratch / "..data_tmp");
    fs::rename(scratch / "..data_tmp", scratch / "..data");
    fs::remove_all(scratch / (".." + std::to_string(count - 1)));
    EXPECT_TRUE(limit_becomes(count));
  }
}

TEST_F(File, InAFolderThatIsReplaced) {
  const ConfigWatch watch = watch_config(file, quick);
  scratch.write("new/limits.toml", permits(3));
  fs::rename(file.parent_path(), scratch / "old");
  fs::rename(scratch / "new", file.parent_path());
  save(permits(4));
  EXPECT_TRUE(limit_becomes(4));
}

TEST_F(File, AWriterIsStillSeenAfterTheQueueOfEventsOverflows) {
  const fs::path neighbour = scratch.write(file.parent_path() / "neighbour", "");
  config::WriteTracker tracker(file);
  const int room = std::stoi(read_file("/proc/sys/fs/inotify/max_queued_events"));
  std::ofstream out(file);
  for (int events = 0; events <= room; events += 2) {
    const std::ifstream opened(neighbour);
  }
  tracker.is_being_written();
  out << permits(4) << std::flush;
  EXPECT_TRUE(tracker.is_being_written());
  out.close();
  EXPECT_FALSE(tracker.is_being_written());
}

TEST_F(File, HalfWrittenInPlaceIsNotApplied) {
  expect_to_wait_for_the_writer(watch_config(file, quick), file);
}

TEST_F(File, HalfWrittenAfterTheOldOneWasMovedAwayIsNotApplied) {
  const ConfigWatch watch = watch_config(file, quick);
  fs::rename(file, scratch / "backup");
  expect_to_wait_for_the_writer(watch, file);
}

TEST_F(File, HalfWrittenBehindASymlinkIsNotApplied) {
  fs::create_symlink(file, scratch / "link");
  expect_to_wait_for_the_writer(watch_config(scratch / "link", quick), file);
}

TEST_F(File, HalfWrittenThroughAnotherNameIsNotApplied) {
  fs::create_hard_link(file, scratch / "other-name");
  expect_to_wait_for_the_writer(watch_config(file, quick), scratch / "other-name");
}

TEST_F(File, ClosedButNotYetSettledIsNotApplied) {
  fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(2));
  quick.settle = std::chrono::hours(1);
  const ConfigWatch watch = watch_config(file, quick);
  save(permits(4));
  EXPECT_FALSE(eventually([this] { return limit() != 3; }, std::chrono::seconds(1)));
}

TEST_F(File, LeftCutShortByAWriterThatDiedIsCaughtByRequireEnd) {
  save("require_end = true\n" + permits(3) + "# end\n");
  const ConfigWatch watch = watch_config(file, quick);
  save("require_end = true\n" + permits(4));
  EXPECT_TRUE(fails_with(watch, "the text is cut short"));
  EXPECT_EQ(limit(), 3);
}

TEST_F(File, EveryKindOfBadFileKeepsTheLastGoodSettings) {
  const ConfigWatch watch = watch_config(file, quick);
  save(permits(-1));
  EXPECT_TRUE(fails_with(watch, file.string() + ":2:1: "));
  save("");
  EXPECT_TRUE(fails_with(watch, "empty"));
  save(permits(4) + std::string(2 << 20, '\n'));
  EXPECT_TRUE(fails_with(watch, "larger than 1 MiB"));
  fs::remove(file);
  EXPECT_TRUE(fails_with(watch, "No such file"));
  ASSERT_EQ(mkfifo(file.c_str(), 0600), 0);
  EXPECT_TRUE(fails_with(watch, "not a regular file"));
  EXPECT_EQ(limit(), 3);
}

TEST_F(File, MissingAtStartUpIsAppliedWhenItAppears) {
  const ConfigWatch watch = watch_config(scratch / "later/limits.toml", quick);
  EXPECT_THAT(watch.status().error, testing::HasSubstr("No such file"));
  EXPECT_EQ(limit(), kAnnotated);
  scratch.write("later/limits.toml", permits(4));
  EXPECT_TRUE(limit_becomes(4));
}

TEST_F(File, EditsMoveThePeakUnderLoad) {
  const ConfigWatch watch = watch_config(file, quick);
  expect_peak_to_follow(limited, [this](int count) { save(permits(count)); });
}

}  // namespace
}  // namespace vt::test
