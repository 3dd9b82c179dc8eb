"""The `smb` command: a package for each group of subcommands, and a module for each of those."""
