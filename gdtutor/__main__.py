from gdtutor.cli.main import main

raise SystemExit(main())
