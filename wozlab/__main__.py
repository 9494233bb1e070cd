from wozlab.cli import main

main()
