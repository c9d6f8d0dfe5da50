from benchhouse.cli import main

main()
