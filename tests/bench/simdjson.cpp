// A peer: parses a JSON file into simdjson's DOM, and prints it again.
#include <cstdio>
#include <simdjson.h>

int main(int argc, char **argv)
{
    simdjson::dom::parser parser;
    simdjson::dom::element document;
    if (argc != 2 || parser.load(argv[1]).get(document) != simdjson::SUCCESS)
        return 1;
    const std::string printed = simdjson::minify(document);
    return std::fwrite(printed.data(), 1, printed.size(), stdout) != printed.size();
}
