from hypotaxis.cli import main

main()
