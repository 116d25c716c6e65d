"""From boxes and wires to character cells: bundle the wires, place the boxes, route the channels, paint.

Ranks follow each other *along* the diagram, and the boxes of a rank stand side by side *across* it. Only painting
knows whether along is to the right or downwards.
"""
