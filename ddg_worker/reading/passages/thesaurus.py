"""Words that a question and a manual use for the same thing."""

from collections import defaultdict
from functools import cache

from ddg_worker.reading.passages.words import stem

# Each line is one group. A hyphen joins two words of a question that mean one of a page.
_GROUPS = """
delete remove erase drop unlink discard rm del purge get-rid
clear reset empty flush truncate wipe
strip trim remove
create make generate build construct mk new
add append insert attach prepend
change modify alter set update edit adjust
replace substitute overwrite sub
override overwrite clobber
copy duplicate clone cp
move rename mv relocate
get return retrieve obtain fetch
find search locate lookup look-up match
show display print list output report view see
hide suppress omit silent quiet silence
skip ignore exclude omit leave-out filter
check test verify validate determine detect tell
run execute invoke launch call exec spawn
start begin launch startup beginning
start prefix leading beginning
end suffix trailing last final
stop terminate kill abort exit quit cancel halt interrupt shut-down
stop prevent disable avoid inhibit suppress
disable turn-off off deactivate switch-off
enable turn-on activate switch-on
allow permit let accept
deny forbid reject refuse disallow block prohibit restrict
limit maximum max cap restrict most bound
maximum largest biggest highest greatest max longest
minimum smallest lowest least min shortest
wait block sleep delay pause suspend
timeout time-out deadline expire time-limit
retry attempt try-again repeat
continue resume proceed keep-going
undo revert rollback roll-back restore reverse
keep preserve retain maintain save
save store write persist dump record
read load parse
send transmit post upload submit
download fetch retrieve transfer
convert transform translate cast turn coerce
join concatenate concat combine merge
split separate divide partition break
sort order rank
reverse backward descending invert opposite inverse negate
compare diff difference comparison
count number how-many tally
size length len big large byte long
sum total add-up
average mean avg
round truncate precision
remainder modulo modulus mod
power exponent exponentiation pow
random shuffle rand
unique distinct duplicate dedupe deduplicate
same equal identical equivalent
empty blank zero-length
null none nil missing
missing absent nonexistent exist
contain include substring
error exception fail failure raise
throw raise
catch handle trap
warning warn
crash failure abort
directory folder dir
file filename pathname path
extension suffix
symlink symbolic soft-link symbolic-link
permission mode access privilege chmod
owner ownership chown uid
user username account login role
password passphrase credential passwd
authentication auth login credential
encrypt encryption ssl tls secure
certificate cert
hash digest checksum
compress gzip zip deflate compression
decompress uncompress unzip extract unpack inflate
argument parameter arg param
option flag switch
setting configuration config parameter option directive
variable var
environment env environ
function method routine procedure func
attribute property field member attr
dictionary dict mapping map hashmap associative
list array sequence
item element entry member
string text str
character char letter
integer int whole-number
number numeric digit num
float floating decimal real double
boolean bool
binary byte bytes
hexadecimal hex
uppercase upper capital upper-case capitalize
lowercase lower lower-case
insensitive ignore-case case-insensitive nocase ignorecase
whitespace space blank white-space
newline line-break line-ending linefeed eol crlf
delimiter separator sep
regex regexp regular-expression pattern
regex regular
wildcard glob pattern
escape quote backslash
pad fill padding justify
indent indentation pretty
encoding charset codec character-set
index position offset location
row record tuple
column field
query statement select
database db
upsert conflict
temporary temp tmp
memory ram heap
disk storage filesystem
cpu processor core
process subprocess pid child
parallel concurrent simultaneous
thread worker
asynchronous async background
synchronous sync blocking
lock mutex
fast quick speed performance efficient faster speed-up
slow performance expensive
speed rate bandwidth throughput throttle
time timestamp date datetime clock
duration interval period elapsed how-long
often frequency interval periodically
current now present today
previous last prior preceding earlier
next following subsequent
old older age
recent latest newest newer
first initial earliest
default fallback
automatic auto
recursive recurse subdirectory nested tree
iterate loop walk traverse iterator
multiple several many
single one
whole entire full complete
part partial portion piece chunk
hidden dot dotfile
stdout standard-output
stderr standard-error
stdin standard-input
input stdin prompt
terminal tty console
status code exit-code
verbose debug detail
log logging
info information metadata detail
message msg
command cmd program executable
repository repo
commit revision
remote upstream
staged index cached stage
connection connect socket conn
close disconnect shutdown
keepalive keep-alive persistent
host hostname server
address ip addr
url uri link
redirect redirection location
reply response
body payload content
bind listen
port socket
library lib package module
version release
specify set choose pick select provide
require need mandatory must
optional omit
force forcibly
simulate dry-run trial preview
mock fake patch
serialize dump encode marshal
deserialize load decode parse
immutable frozen readonly read-only
cache memoize
callback hook handler listener
signal interrupt sigint ctrl-c
inherit subclass derive
identifier id name
absolute abs
source src
destination target dest dst
decrease reduce shrink lower
increase raise grow increment
reclaim free release
reload refresh reread restart
comment remark
color colour
behavior behaviour
reference ref
initialize init
statistics stats
standard std
graph plot chart
cause reason due because
begin start establish found
die death kill mortality fatal
buy purchase acquire
big large
small little
"""


def related(form: str) -> frozenset[str]:
    """The stems that may stand for a stem, or for two with a space between them."""
    return _table().get(form, frozenset())


@cache
def _table() -> dict[str, frozenset[str]]:
    table: defaultdict[str, set[str]] = defaultdict(set)
    for group in _GROUPS.strip().splitlines():
        forms = {" ".join(map(stem, word.split("-"))) for word in group.split()}
        for form in forms:
            table[form] |= {other for other in forms - {form} if " " not in other}
    return {form: frozenset(others) for form, others in table.items()}
