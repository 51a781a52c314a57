#!/bin/sh
# Has LibreOffice save each flat OpenDocument source here in the formats that the tests read.
set -e
cd "$(dirname "$0")"
save() {
    source=$1
    shift
    for ending; do
        soffice --headless --convert-to "$ending" "$source" >/dev/null
        gzip -9nf "${source%.*}.$ending"
    done
}
save report.fodt docx doc odt rtf
save talk.fodp pptx ppt odp
save figures.fods xlsx xls ods
