"""What a model is told of the notation. Tests parse every example: the indented lines."""

BRIEF = """\
Note text. C3 = 60. Start each line with its bar (1 is the clip's first, 0 a pickup); lines sound together.
  1| C3/4 D3/8 Eb3/8v110 r/4 G3/4 | C4/1
  3| /8 v80 A2 C3 @3.5 E3:1.5
  4| A2-C3-E3/2 {G7}/2
Notes follow one another; | starts the next bar, @3.5 goes to that beat, r rests. Join a chord's notes with -. \
Chord symbols need braces.
Lengths: /1 whole, /4 quarter, /8. dotted, /8t triplet, :1.5 beats; no ties. Then v90 (default 100), v80-110, p50%, \
mute. A mark on its own goes for the rest of its line; a line of only marks, for all below.
Drums: a lane per pad name or note, as 16th steps that fill the bar exactly \
(x hit, X accent, o soft, . rest; X=110 sets a velocity), \
or as a list of beats.
  1-4| Kick: x... x... x... x...
  1-4| Clap: v90 2 4
  1-4| Open Hat: /8 .x .x .x .x | .x .x .x xX
  5-16| repeat 1-4
A range of bars (1-4| or 1,3|) loops its line. \
In played notes, after 2.04, .52 means beat 2.52 and ..01 the beat after, 3.01; a bar starts in beat 1.\
"""

GUIDE = f"""\
{BRIEF}

Bars. `5|` is bar 5 and `5|2.5` its beat 2.5, at the start of a line or inside one. Beats are the meter's own: 6/8 has \
six, and :1 is an eighth there. `;` also ends a line, and // starts a comment. A bar may be left short. A note may \
ring past its bar, but too many notes in a bar is an error. For two voices write two lines with the same bar.
  0|4.5 G2/8
  1| C3/2. @2+1/3 E4/8t G4/8t
  1| C1:8 // a second voice, held for two bars

Lengths. /N is 1/N of a whole note, so /20 is a fifth of a quarter and /28 a seventh. With no length in force, a note \
is as long as the one before, and a chord symbol lasts to the end of its bar. *N repeats a word.
  1| /20 C3 D3 E3 F3 G3 A3/16*4 r/2

Chords. Marks on the last note go for every note without its own, and the next note follows the longest. [C3 E3 G3] \
works too. A symbol gets a plain close voicing; write the notes to choose another. \
G7 alone is refused: write {{G7}}, or [G7] for the very high note.
  1-8| {{Am7}} | {{Dm7}} | {{G7/B}} | {{Cmaj7}}
  9| C2:4v70-E3:1v90-G3:1v95

Marks. v80-110 is a velocity of 80 with a range up to 110, p50% the chance that it plays, off40 the release velocity.
  /8 v90
  1| C3 D3v80-110 E3p50% F3mute

Lanes. Steps and hits are /16 unless the lane starts with another value, and :beats sets only the hits' length. \
Spaces between steps mean nothing; _ holds a hit for another step. \
X is 127 and o is 50 unless the lane says X=, x= or o=. \
In a list, beats go in order, each takes marks, | is the next bar and 9|2 is bar 9, beat 2. \
Played hits are shortened: `.02 .53 ..01 4.5 |.48` is beats 1.02, 1.53, 2.01 and 4.5, then 1.48 of the next bar. \
Part of a pad's name will do if it fits one \
pad; `C1 (any name)` goes by the note.
  1-2| Closed Hat: X=110 x=80 o=45 Xoxo*4
  1-2| Kick: /8t x.. ..x x__ ...
  3| Snare: :.2 2.02v96 .77v31 4.01 |2 4 9|2.5p50%

Repeats. A pattern of several bars loops to fill its range. `repeat` copies all that the lines above put in those bars.

Times are exact to 1/960 of a quarter note. Reading gives flats in flat keys; either spelling, in any case, is taken.\
"""
