"""What the window is drawn with: the canvas, its font and colours, and the controls."""
