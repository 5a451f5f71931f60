#include <hashcut/jobs/version.h>

#include <fmt/core.h>

int main() { fmt::print("hashcut {}\n", hashcut::version()); }
