// The rewriting of <<< >>>.
#include "validation/operator/toolchain/launch_syntax.h"

#include <algorithm>
#include <random>

#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

class chooser {
 public:
  std::string operator()(std::initializer_list<const char*> choices) {
    return choices.begin()[engine_() % choices.size()];
  }

 private:
  std::mt19937 engine_{20270104};  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
};

}  // namespace

BOOST_AUTO_TEST_SUITE(launch_syntax)

BOOST_AUTO_TEST_CASE(every_launch_is_rewritten_in_place_and_nothing_else) {
  chooser any;
  const auto gap = [&] { return any({"", " ", "\n", " /* a<<<1>>>() */ ", " // >>>(\n", "\n# 7 \"a<<<.h\" 3\n"}); };
  for (int round = 0; round < 2000; ++round) {
    std::string code;
    std::string expected;
    const auto add = [&](const std::string& kept, const char* written = "", const char* rewritten = "") {
      code += kept + written;
      expected += kept + rewritten;
    };
    for (int statement = 0; statement < 3; ++statement) {
      add(any({"", R"y(puts("k<<<1>>>(\"x\")");)y", R"y(s = R"a()" k<<<1>>>(x))a";)y", "c = '\"';", "n = 1'000 << 2;",
               "friend S& operator<< <T>(S&, A<B<C<T>>>());", "operator<<<A<B<T>>>(s, t);", "A<B<C<int>>>(x);"}));
      add(any({"", "if (a < b) ", "else ", "return ", "case 1: ", "{ ", "x = 1, ", "(void)"}), "",
          " ::ulpgate::launch_of([&](auto... ulpgate_arguments) { ");
      add(any({"k", "::k", "ns::k", "A<T>::template k", "table[i > 0]", "(*pointer)", "self->kernels.k"}) + gap());
      add(any({"", "<half>", "<A<B<T>>, 3>", "<(a > b), 1 << 4>", "<T,\n sizeof(x[0]) <= 2>"}) + gap(), "<<<",
          "(ulpgate_arguments...); }, ");
      add(gap() + any({"8", "n >> 1, nullptr, s", "f(a, b),\n0, c->s()", "cast<A<B<int>>>(n), 0", "size_v<T>"}) + gap(),
          ">>>", ")");
      add(gap() + any({"()", "(x, y)", "(A<B<C<T>>>(x),\n\">>>(\")"}) + ";" + gap());
    }
    BOOST_TEST_REQUIRE(with_launches_as_calls(code) == expected, code);
  }
}

BOOST_AUTO_TEST_CASE(any_text_keeps_its_lines) {
  chooser any;
  for (int round = 0; round < 20000; ++round) {
    std::string code;
    for (int piece = 0; piece < 12; ++piece)
      code += any({"k", "<<<", ">>>(", "k<<<1>>>(", "<", ">", "(", ")", "]", "::", "\n", "\"", "R\"", "\\", "/*", ";"});
    BOOST_TEST_REQUIRE(std::ranges::count(with_launches_as_calls(code), '\n') == std::ranges::count(code, '\n'), code);
  }
}

BOOST_AUTO_TEST_CASE(half_a_launch_is_left_for_the_compiler) {
  for (const char* code : {"<<<1>>>(x);", "k<<<1;", "k<<<1>>>;", "k<<<", "a > <<<1>>>(x)"})
    BOOST_TEST(with_launches_as_calls(code) == code);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
