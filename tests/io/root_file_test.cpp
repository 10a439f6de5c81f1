#include <gmock/gmock.h>

#include <miniapp/files.hpp>
#include <miniapp/text.hpp>

#include "support/scratch.hpp"

namespace miniapp::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(RootFile, ReplacesAnEarlierFileOnlyWhenFinished) {
  const Communicator comm = Communicator::world();
  const Scratch scratch;
  io::write_text(comm, scratch / "a", "old");
  {
    io::RootFile abandoned(comm, scratch / "a");
    abandoned.write("half");
  }
  EXPECT_EQ(read_text(comm, scratch / "a"), "old");
  EXPECT_FALSE(exists(io::temporary_name(scratch / "a")));
  comm.barrier();

  io::RootFile file(comm, scratch / "a");
  file.print("?? rank {}", comm.rank());
  file.rewrite_start("of");
  file.write(".");
  file.finish();
  EXPECT_EQ(read_text(comm, scratch / "a"), "of rank 0.");
}

TEST(RootFile, WritesThroughALink) {
  const Communicator comm = Communicator::world();
  const Scratch scratch;
  comm.on_root([&] { create_symlink(scratch / "target", scratch / "link"); });
  io::write_text(comm, scratch / "link", "text");
  EXPECT_TRUE(is_symlink(scratch / "link"));
  EXPECT_EQ(read_text(comm, scratch / "target"), "text");
}

TEST(RootFile, FailsOnEveryRank) {
  const Communicator comm = Communicator::world();
  const Scratch scratch;
  EXPECT_THAT([&] { io::write_text(comm, scratch / "no/folder", "text"); },
              ThrowsMessage<Error>(HasSubstr("no/folder: No such file")));
  comm.on_root([&] { create_directory(scratch / "folder"); });
  EXPECT_THAT([&] { io::write_text(comm, scratch / "folder", "text"); },
              ThrowsMessage<Error>(HasSubstr("folder: Is a directory")));
}

}  // namespace
}  // namespace miniapp::test
