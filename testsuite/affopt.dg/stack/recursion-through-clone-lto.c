// The clone and the original are in different partitions, and see only each other's summaries.
// flags: -flto=1 -flto-partition=max -fipa-cp-clone -fno-inline --param ipa-cp-eval-threshold=1
// levels: -O2
// stack-kib: 2048
#include "recursion-through-clone.c"
