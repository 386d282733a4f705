# Adapter for Perl's URI distribution. The argument names the entry point.
use strict;
use warnings;

use IO::Handle;
use URI;
use URI::Escape qw(uri_unescape);

sub form_value {
    my ($input) = @_;
    return if $input =~ /[&;]/;
    my $uri = URI->new('http://h/');
    $uri->query("k=$input");
    return ( $uri->query_form )[1];
}

my %entry_points = (
    uri_unescape => \&uri_unescape,
    query_form   => \&form_value,
);

my $name   = shift;
my $decode = $entry_points{$name} or die "no entry point is named $name\n";

STDOUT->autoflush(1);
print "ready\tPerl $name\tURI $URI::VERSION\n";
while ( my $line = <STDIN> ) {
    chomp $line;
    my ( $seq, $hex, $charset ) = split /\t/, $line;
    my $known  = $charset eq '-' || $charset eq 'utf-8';
    my $output = $known ? $decode->( pack 'H*', $hex ) : undef;
    my $reply = defined $output ? "ok\t" . unpack 'H*', $output : 'unsupported';
    print "$seq\t$reply\n";
}
