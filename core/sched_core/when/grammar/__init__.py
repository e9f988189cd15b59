"""Chinese and English sentences, read in four steps.

1. `scanner` turns words into `parts`, by the tables in `english`, `chinese`, `zones` and `framing`.
2. `phrases` joins parts that touch, and `choice` tells the schedule's phrases from the task's own text,
   which `remainder` puts together.
3. `plan` sorts the chosen parts into days, times, repetition and bounds.
4. `resolve` turns the plan into a schedule, and `leftovers` makes sure that none of it stayed in the text.

Any step may raise a `refusal`.
"""
