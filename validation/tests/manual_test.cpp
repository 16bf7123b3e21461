// Runs the manual's commands: every ```console block, in the order of its page, in a directory of sample files.
// A line that begins with "$ " is a command. The lines after it must appear in its output, where "..." skips any.
#include <fstream>

#include "validation/tests/support.h"

namespace ulpgate::test {

BOOST_AUTO_TEST_SUITE(manual)

BOOST_AUTO_TEST_CASE(every_console_block_is_true) {
  std::vector<std::filesystem::path> pages{ULPGATE_SOURCE_DIR "/README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(ULPGATE_SOURCE_DIR "/docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  int commands = 0;
  for (const std::filesystem::path& page : pages) {
    const scratch_directory directory;
    directory.shell("cp $DATA/gpu-dumps/* $DATA/file-forms/* . && ln -s '" ULPGATE_SOURCE_DIR "/docs' .");
    std::ifstream text(page);
    bool inside = false;
    std::string output;
    for (std::string line; std::getline(text, line);) {
      if (line.starts_with("```")) {
        inside = line == "```console";
      } else if (inside && line.starts_with("$ ")) {
        const command_result result = directory.shell(line.substr(2));
        BOOST_TEST(
            (result.status == 0 || ((result.status == 1 || result.status == 3) && mentions(result.output, {"FAIL"}))),
            page << ": " << line << "\n"
                 << result.output);
        output = result.output;
        ++commands;
      } else if (inside && line != "...") {
        BOOST_TEST(mentions(output, {line}), page);
      }
    }
  }
  BOOST_TEST(commands >= 10);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
