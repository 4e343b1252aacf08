from chatroom.commands.cli import main

raise SystemExit(main())
