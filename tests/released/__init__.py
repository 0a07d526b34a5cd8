"""What the release at commit cea7d75 promised: its handling, its users' files and its names.

The code of that commit made all the data here, on Linux x86-64. None of it is ever made again or
edited: if a test fails, the product must change. Only an import of a private module may follow a
move. A later release adds files of its own.

- `paths/`: scripted controls, and on the road the autopilot's, with the poses that they led to.
- `stored/home/`: a user folder, written by the code behind the menu, the panel and the road game.
- `stored/work/`: that user's own files. The gyms are handwritten, as is `heavy-kart.toml` in the
  user folder. `Drive` and the commands wrote the rest. The people's passes in the studies are
  made up, and the sweep's journal is cut after two points, as a kill leaves it.
- `stored/recordings.json`: what `replay --json` printed, and where the cars were in the live drive.
- `surface/`: the names, arguments and values that the code and the commands reported.
"""
