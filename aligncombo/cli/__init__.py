"""The command line. Each command is a thin call into the library, which it imports late."""
