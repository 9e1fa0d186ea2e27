<?php

// Runs before every PHP script of a check. If that script is PHPUnit, it asks for a JUnit report.
(static function () {
    $settings = json_decode(file_get_contents(__DIR__ . '/../settings.json'), true);
    $given = $_SERVER['argv'] ?? [''];
    $isRunner = preg_match('~(^|[\\\\/])phpunit(-[\d.]+)?(\.phar)?$~', $given[0]);
    $runsNoTest = preg_grep('~^(-h|--(help|version|list-.*|.*-configuration|warm-coverage-cache))$~', $given);
    if (getenv('PANDA_CHECK_REPORTS') !== $settings['reports'] || !$isRunner || $runsNoTest) {
        return;
    }

    // From here on this process is the runner. Runners that its tests start are theirs, and report nothing.
    putenv('PANDA_CHECK_REPORTS');
    unset($_SERVER['PANDA_CHECK_REPORTS'], $_ENV['PANDA_CHECK_REPORTS']);
    $process = getmypid();
    $name = sprintf('%s/%.0f-%d', $settings['reports'], microtime(true) * 1000, $process);
    file_put_contents("$name.jsonl", '{"type":"start","runner":"phpunit"}' . "\n");
    file_put_contents("$name.phpunit.cwd", getcwd());

    $results = "$name.phpunit.xml";
    $own = null;
    foreach ($given as $at => $word) {
        if (preg_match('~^--log-junit(=(.*))?$~', $word, $match)) {
            $own = $match[2] ?? $given[$at + 1] ?? null;
        }
    }
    // Stopping at the first failure would make the remaining tests look as if they had vanished.
    $words = array_values(preg_grep('~^--stop-on-~', $given, PREG_GREP_INVERT));
    array_splice($words, 1, 0, $own === null ? ['--log-junit', $results] : []);
    $_SERVER['argv'] = $GLOBALS['argv'] = $words;
    $_SERVER['argc'] = $GLOBALS['argc'] = count($words);

    register_shutdown_function(static function () use ($name, $results, $own, $process) {
        if (getmypid() !== $process) {
            return;
        }
        if ($own !== null && is_file($own)) {
            copy($own, $results);
        }
        file_put_contents("$name.jsonl", '{"type":"end"}' . "\n", FILE_APPEND);
    });
})();
