#include <doctest/doctest.h>
#include <sys/wait.h>

#include <concepts>
#include <filesystem>
#include <string>

#include <kbcc/io/file.hpp>

#include "support/errors.hpp"

namespace {

namespace fs = std::filesystem;
using kbcc::check_writable, kbcc::read_file, kbcc::write_file;
using kbcc::detail::concat;
using support::check_error;

constexpr uid_t one_user = 60001, another_user = 60002;

struct scratch_folder {
  fs::path path = fs::temp_directory_path() / concat("kbcc-saving-", getpid());
  scratch_folder() { fs::create_directory(path); }
  ~scratch_folder() { fs::remove_all(path); }
  fs::path operator/(const char* name) const { return path / name; }
  [[nodiscard]] auto entries() const { return std::distance(fs::directory_iterator(path), {}); }
};

struct stat status_of(const fs::path& path) {
  struct stat found{};
  REQUIRE(stat(path.c_str(), &found) == 0);
  return found;
}

enum class outcome { saved, refused, crashed };

/// For an action that changes the user or the limits of its process.
template <std::invocable Action>
outcome in_child(const Action& action) {
  static_cast<void>(std::fflush(nullptr));
  const pid_t child = fork();
  if (child == 0) {
    try {
      action();
    } catch (const kbcc::error&) {
      _exit(static_cast<int>(outcome::refused));
    }
    _exit(static_cast<int>(outcome::saved));
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? static_cast<outcome>(WEXITSTATUS(status)) : outcome::crashed;
}

void become(uid_t user) {
  if (setgid(user) != 0 || setuid(user) != 0) std::abort();
}

}  // namespace

TEST_CASE("an open descriptor is added to, between the program's other output") {
  const scratch_folder folder;
  for (const char* mode : {"a", "w"}) {
    write_file(folder / "log", "old ");
    CHECK(in_child([&] {
            if (!std::freopen((folder / "log").c_str(), mode, stdout)) std::abort();
            static_cast<void>(std::fputs("before ", stdout));
            check_writable("/dev/stdout");
            write_file("/dev/stdout", "one ");
            write_file("/dev/fd/1", "two ");
            static_cast<void>(std::fputs("after", stdout));
            static_cast<void>(std::fflush(stdout));
          }) == outcome::saved);
    CHECK(read_file(folder / "log") == concat(*mode == 'a' ? "old " : "", "before one two after"));
  }
  const kbcc::detail::file_handle read_only = kbcc::detail::open_file(folder / "log", "r");
  check_error([&] { check_writable(concat("/dev/fd/", fileno(read_only.get()))); }, {"not open"});
  check_error([] { check_writable("/dev/fd/999"); }, {"not open"});
}

TEST_CASE("links go on pointing at the file, whether or not it exists") {
  const scratch_folder folder;
  fs::create_directory(folder / "sub");
  fs::create_symlink("sub/second", folder / "first");
  fs::create_symlink("../file", folder / "sub/second");
  check_writable(folder / "first");
  CHECK(!fs::exists(folder / "file"));
  for (const char* text : {"created", "replaced"}) {
    write_file(folder / "first", text);
    CHECK(read_file(folder / "file") == text);
    CHECK((fs::is_symlink(folder / "first") && fs::is_symlink(folder / "sub/second")));
  }
  fs::create_symlink("absent/file", folder / "astray");
  fs::create_symlink("loop", folder / "loop");
  check_error([&] { check_writable(folder / "astray"); }, {"astray", "folder does not exist"});
  check_error([&] { check_writable(folder / "loop"); }, {"loop", "links"});
  check_error([&] { check_writable(folder.path / std::string(300, 'n')); }, {"too long"});
}

TEST_CASE("every name of a file sees the new text") {
  const scratch_folder folder;
  write_file(folder / "one", "first");
  fs::create_hard_link(folder / "one", folder / "other");
  for (const char* text : {"a longer text", "short", ""}) {
    check_writable(folder / "one");
    CHECK(!read_file(folder / "other").empty());
    write_file(folder / "one", text);
    CHECK(read_file(folder / "other") == text);
  }
  CHECK(folder.entries() == 2);
}

TEST_CASE("a limit on file size is an error, which leaves the old file and nothing else") {
  const scratch_folder folder;
  for (const char* name : {"plain", "linked"}) write_file(folder / name, "old");
  fs::create_hard_link(folder / "linked", folder / "other");
  const auto save = [&](const char* name, std::size_t bytes) {
    return in_child([&] {
      const rlimit limit{1000, 1000};
      setrlimit(RLIMIT_FSIZE, &limit);
      write_file(folder / name, std::string(bytes, 'x'));
    });
  };
  for (const char* name : {"plain", "linked", "new"}) CHECK(save(name, 1001) == outcome::refused);
  for (const char* name : {"plain", "linked"}) CHECK(read_file(folder / name) == "old");
  CHECK(folder.entries() == 3);
  CHECK(save("plain", 1000) == outcome::saved);
}

// Only root can make files of other users.
TEST_CASE("a file keeps its owner, group and mode" * doctest::skip(geteuid() != 0)) {
  const scratch_folder folder;
  const fs::path file = folder / "file";
  write_file(file, "old");
  REQUIRE(chown(file.c_str(), one_user, another_user) == 0);
  REQUIRE(chmod(file.c_str(), 0660) == 0);
  const auto check_kept = [&](const std::string& text) {
    const struct stat now = status_of(file);
    CHECK((now.st_uid == one_user && now.st_gid == another_user && (now.st_mode & 0777) == 0660));
    CHECK(read_file(file) == text);
    CHECK(folder.entries() == 1);
  };
  write_file(file, "by root");
  check_kept("by root");

  // An open, a sticky and a read-only folder: in each, a member of the group may write the file.
  for (const mode_t mode : {0777U, 01777U, 0555U}) {
    CAPTURE(mode);
    REQUIRE(chmod(folder.path.c_str(), mode) == 0);
    const auto as_member = [](const auto& action) {
      return in_child([&] { become(another_user), action(); });
    };
    const outcome checked = as_member([&] { check_writable(file); });
    CHECK(as_member([&] { write_file(file, concat(mode)); }) == checked);
    CHECK((checked == outcome::saved || mode == 01777U));  // see fs.protected_regular of Linux
    if (checked == outcome::saved) check_kept(concat(mode));
  }
}
