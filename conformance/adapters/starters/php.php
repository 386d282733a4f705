<?php

// unpercent check --profile bytes -- php php.php

echo "ready\tmy-decoder\t1.0\n";
while (($line = fgets(STDIN)) !== false) {
    [$seq, $hex, $charset] = explode("\t", rtrim($line, "\n"));
    if ($charset !== '-' && $charset !== 'utf-8') {
        echo "$seq\tunsupported\n";
        continue;
    }
    try {
        $output = rawurldecode(hex2bin($hex)); // Replace this line with a call of your decoder.
        echo "$seq\tok\t" . bin2hex($output) . "\n";
    } catch (InvalidArgumentException) {
        echo "$seq\terror\n";
    }
}
