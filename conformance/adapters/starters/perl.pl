# unpercent check --profile bytes -- perl perl.pl
use strict;
use warnings;

STDOUT->autoflush(1);
print "ready\tmy-decoder\t1.0\n";
while ( my $line = <STDIN> ) {
    chomp $line;
    my ( $seq, $hex, $charset ) = split /\t/, $line;
    if ( $charset ne '-' && $charset ne 'utf-8' ) {
        print "$seq\tunsupported\n";
        next;
    }
    my $input = pack 'H*', $hex;

 # Replace the next line with a call of your decoder: bytes, or undef to reject.
    my $output = $input =~ s/%([[:xdigit:]]{2})/pack 'H2', $1/ager;
    my $reply  = defined $output ? "ok\t" . unpack 'H*', $output : 'error';
    print "$seq\t$reply\n";
}
