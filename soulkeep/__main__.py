from soulkeep.cli import main

main(prog_name="soulkeep")
