from topiclattice.cli.main import main

main()
