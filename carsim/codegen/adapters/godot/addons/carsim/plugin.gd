@tool
extends EditorPlugin
## Lists the add-on in the project's settings. Its nodes register by their class names.
