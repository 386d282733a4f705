<?php

// Adapter for PHP's decoders. The argument names the entry point.

declare(strict_types=1);

$formValue = function (string $input): ?string {
    if (str_contains($input, '&')) {
        return null;
    }
    parse_str("k=$input", $values);
    return $values['k'];
};

$name = $argv[1];
$decode = match ($name) {
    'rawurldecode', 'urldecode' => $name,
    'parse_str' => $formValue,
};

echo "ready\tPHP $name\t" . PHP_VERSION . "\n";
while (($line = fgets(STDIN)) !== false) {
    [$seq, $hex, $charset] = explode("\t", rtrim($line, "\n"));
    try {
        $output = in_array($charset, ['-', 'utf-8'], true) ? $decode(hex2bin($hex)) : null;
        $reply = $output === null ? 'unsupported' : "ok\t" . bin2hex($output);
    } catch (ValueError $error) {
        // From PHP 8.6 on, parse_str refuses a literal NUL.
        $reply = "error\t" . $error->getMessage();
    }
    echo "$seq\t$reply\n";
}
