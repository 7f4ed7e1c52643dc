#!/bin/sh
# Usage: read.sh FILE
exec cat -- "$1"
