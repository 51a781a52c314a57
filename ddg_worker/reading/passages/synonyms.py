"""Words that a question and a manual use for the same thing."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from ddg_worker.reading.passages.words import stem

# How far an alternative counts for the word that was asked.
_SYNONYM_TRUST = 0.8
_HINT_TRUST = 0.55

# Within a group, each word stands for the others.
_SYNONYMS = """
delete remove erase del rm, directory folder dir, create make, add append insert, change modify alter
replace substitute, copy duplicate, show display print, hide suppress, skip omit, check test verify
run execute invoke, start begin, stop terminate, exit quit, abort cancel, allow permit, deny forbid prohibit
reject refuse, maximum max, minimum min, largest biggest highest greatest, smallest lowest least fewest
keep preserve retain, save store, join concatenate concat, combine merge, compare comparison, size length len
average avg, remainder modulo modulus, equal identical same equivalent, throw raise, error exception
fail failure, warning warn, symlink symbolic, password passphrase passwd, authentication authenticate auth
certificate cert, decompress uncompress, argument parameter arg param, option flag, configuration config conf
variable var, environment env environ, function func, attribute property attr, dictionary dict, item element
string str, character char, integer int, number num, float floating, boolean bool, hexadecimal hex
uppercase upper, lowercase lower, delimiter separator sep, regex regexp, encoding charset, database db
temporary temp tmp, cpu processor, concurrent simultaneous parallel, asynchronous async, synchronous sync
fast quick, previous prior preceding, latest newest recent, automatic auto, recursive recurse recursion
multiple several, whole entire, terminal tty, information info, message msg, command cmd, repository repo
address addr, url uri, reply response, library lib, require mandatory, identifier id, source src
destination dest dst, decrease reduce, color colour, behavior behaviour, reference ref, initialize init
statistics stats, standard std, email mail, postgres postgresql, millisecond ms msec, second sec
null none nil
synchronize sync, calculate compute, choose select pick, prevent avoid, catch trap, timezone tz, buffer buf
administrator admin, application app, document doc, image img picture, expression expr, index idx
transaction txn, allocate alloc, pointer ptr, signal sig, descriptor fd, megabyte mb, kilobyte kb, gigabyte gb
one 1, two 2, three 3, four 4, five 5, six 6, seven 7, eight 8, nine 9, ten 10, zero 0
buy purchase, big large, die death, child kid, kind sort, help assist aid, need require, try attempt
"""
# What a question says, then what a page may say instead. A hyphen joins two words of a question.
_HINTS = """
delete remove get-rid: drop unlink discard purge clear strip pop prune destroy
uninstall: remove delete
clear wipe: reset empty flush truncate remove delete
reset: clear restore discard default
strip trim: strip trim remove leading trailing
create make generate: create generate build construct new produce
build: compile construct create configure
add: prepend attach include extend push augment register
change: set update override replace specify control
update edit: modify change replace set
set specify configure: set specify define control configure
overwrite: replace clobber override existing
override: overwrite replace precedence
copy: clone
move rename: move rename relocate
get obtain retrieve: return retrieve obtain fetch
find look-up: search locate lookup return match
search: find match grep lookup look
show see view print display: list output report show print display
list: show display print return array sequence
hide: omit silent quiet disable
silence quiet silent: suppress silent quiet
skip ignore exclude leave-out: skip ignore exclude omit bypass no without
check test tell know: determine whether true detect validate
validate: check verify valid
run: launch call spawn start perform
call: invoke execute
start: launch startup prefix leading
startup: start initialize
beginning front: start prefix leading prepend first
end: suffix trailing last final terminate
stop kill: terminate abort exit cancel halt interrupt shutdown
stop prevent avoid: prevent disable suppress inhibit
cancel: terminate stop interrupt
finish complete done: finish complete terminate exit end done
disable turn-off switch-off: disable off omit suppress prevent no false
enable: enable activate allow true
allow: enable accept permitted
deny block: reject refuse disallow restrict prevent
limit cap restrict: limit maximum max restrict exceed bound
maximum largest longest biggest: maximum max limit exceed largest most
minimum smallest shortest: minimum min least lowest
wait: block sleep delay timeout
pause sleep delay: sleep delay pause suspend wait
timeout time-out time-limit: timeout time deadline expire wait seconds
expire last: expire lifetime age ttl timeout
retry try-again: retry attempt repeat
repeat rerun: repeatedly again loop
continue resume keep-going: continue resume proceed
undo revert roll-back back-out: undo revert rollback restore reset abort
recover: restore reconstruct
keep: maintain save leave remain
save store: write record persist dump output
hold: contain store
read load: read load parse import
import: load read
export: write dump output
send: transmit post write submit pass
upload: send post transfer body
download: fetch retrieve transfer
convert turn: convert transform translate cast coerce
join combine: join concatenate combine merge union
split: separate divide partition break delimiter
sort: order ascending
order: sort
reverse backward oldest: reverse backward descending
invert opposite negate: invert inverse reverse negate
compare difference: diff differ unlike compare distinct whereas
count: number count
size big large: size length byte large
length long: length size
sum total: sum total accumulate
average: mean
round: truncate nearest precision
power: exponent pow
random: shuffle rand
unique duplicate deduplicate: unique distinct duplicate repeated dup
same: equal match
empty blank: empty blank null zero
missing absent: exist missing absent found
present exist: exist present contain found
contain: include substring
error fail crash: error fail exception raise abort
catch: handle except
handle: handler catch
file: filename path
filename file-name: filename name path basename
extension: suffix
symlink soft-link symbolic-link: symlink symbolic link
permission: mode access privilege chmod
owner: ownership chown uid
user: username account role
login log-in: login authenticate
encrypt secure: encrypt ssl tls secure cryptographic
tls ssl https: tls ssl https
hash checksum digest: hash digest checksum
compress: gzip zip deflate
decompress unzip extract unpack: decompress uncompress extract unpack inflate
setting: parameter option directive configuration variable
option flag switch: option flag switch
method function: method function routine procedure
field: column attribute member
column: field attribute
dictionary map: mapping dictionary associative hash
array: list vector sequence
item entry: element entry member item
text string: text string
letter: character alphabetic
number: numeric digit integer count
decimal: float precision digit
binary: byte
capital capitalize upper-case: uppercase upper capitalize
lower-case: lowercase
insensitive ignore-case case-insensitive: insensitive ignorecase nocase caseless ignore regardless
whitespace space white-space: whitespace space blank
newline line-break line-ending: newline linefeed eol crlf
regex regexp: regular pattern
regular-expression: regex regexp pattern
wildcard glob: wildcard glob pattern expansion
escape: quote backslash
pad: fill justify width
pretty indent: indent pretty
position: index offset location occurrence
location: path directory
row record: row record tuple
query: statement select
statement: command query
upsert: conflict
memory ram: memory heap
disk: storage filesystem space
core: cpu processor
process: subprocess pid child
pid: process id
parallel: job worker thread
background: asynchronous detach daemon
lock locked: mutex busy
fast faster speed-up: fast performance efficient speed optimize
slow: duration performance expensive long
speed bandwidth throttle: speed rate bandwidth
date timestamp: date time timestamp
unix-time unix-timestamp: epoch posix 1970
long duration: duration time seconds elapsed timeout
often every periodically: frequency interval periodically
now today: current
previous: last earlier old
last: previous recent final latest
next: following subsequent
old older: age
first: initial earliest leading
fallback: default
recursive nested: recursive subdirectory nested tree
iterate loop: iterate loop walk traverse iterator each
many several: multiple list
single: one
whole: full complete total
part piece chunk: part partial portion component field
hidden: dot dotfile
stdout: standard output
stderr: standard error
stdin: standard input
standard-output: stdout
standard-error: stderr
standard-input: stdin
console: terminal
exit-code return-code status-code: status returncode
verbose debug: verbose debug trace detail
metadata: information attribute stat
program executable binary script: program executable command
commit: revision
stage: index cached
connection: connect socket session
close disconnect: close disconnect shutdown
keep-alive keepalive: keepalive persistent
host hostname domain: host hostname domain
backend upstream: server remote
ip: address
link: url
redirect: location
body payload: body content data
listen bind: listen bind
package module library: package module library
release: version
require must need: require must mandatory
optional: omit required
dry-run simulate preview: dry trial simulate
mock fake: patch mock
serialize: dump encode marshal
deserialize parse: load decode parse
immutable read-only readonly: frozen readonly immutable
writable: write
cache memoize: cache
callback hook handler: callback hook handler listener
ctrl-c: sigint interrupt keyboardinterrupt
inherit subclass: inherit subclass derive
increase raise: increase grow increment maximum limit
free reclaim: free release reclaim deallocate delete
reload refresh: reload refresh reread restart
graph chart plot: graph chart plot draw
always: force all
force: always even
never: not no
root: top toplevel superuser
custom: user own define
unknown: unrecognized extra invalid
invalid bad wrong: invalid illegal malformed incorrect error
corrupt damaged broken: corrupt integrity damaged malformed
notify notification watch monitor: watch notify monitor event
benchmark measure profile: measure performance timing profile
truthy falsy: true false truth
throw-away discard: discard devnull ignore
readable human: human readable pretty
shorten truncate short: truncate shorten abbreviate short
wrap: width fill
flatten: chain nested
filter: select match
group: aggregate
safe unsafe risk: safe unsafe security dangerous insecure
recommend: reasonable suggest should
support available: support available
temporarily: temporary restore
permanent permanently persist: persistent permanent
global globally: global default
switch: change
legend: key
cause reason: cause reason because due
found establish: found establish create
death mortality kill: death mortality fatal kill
symptom: sign clinical
treat treatment: therapy drug
spread transmit transmission: spread transmit transmission
percentage proportion: percent
conclusion conclude: conclusion conclude suggest summary
purpose aim goal objective: purpose aim goal objective
name called: call known term name
"""


def alternatives(form: str) -> Mapping[str, float]:
    """The stems that may stand for a stem, or for two with a space between them, and how far."""
    return _table().get(form, {})


@cache
def _table() -> dict[str, dict[str, float]]:
    hints = [(asked, written, _HINT_TRUST) for asked, written in re.findall("(.+):(.+)", _HINTS)]
    synonyms = [(group, group, _SYNONYM_TRUST) for group in re.split("[,\n]", _SYNONYMS)]
    table: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for asked, written, trust in hints + synonyms:
        for word in asked.split():
            table[" ".join(map(stem, word.split("-")))] |= dict.fromkeys(map(stem, written.split()), trust)
    return table
