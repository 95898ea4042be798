<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Written by shardsim: 256 devices, NVLink domains of 8 at 450 GB/s, a 400 Gb/s NIC each.
     A host's speed is its dense bf16 peak, and a link has the rate that traffic gets.
     The link "hop" is free, and only steers the routing.
     Hosts inherit the properties of their zones. -->
<platform version="4.1">
<zone id="world" routing="Full">
  <prop id="name" value="H100 SXM"/>
  <prop id="flops_fp32" value="67 TFLOP/s"/>
  <prop id="flops_tf32" value="494500000000000"/>
  <prop id="flops_fp8" value="1.979e+15"/>
  <prop id="memory" value="85520809984"/>
  <prop id="runtime_memory" value="1.50 GB"/>
  <prop id="memory_bandwidth" value="3.35 TB/s"/>
  <prop id="rated_power" value="700 W"/>
  <prop id="min_power_limit" value="200 W"/>
  <prop id="static_power" value="120 W"/>
  <prop id="min_voltage_share" value="0.75"/>
  <prop id="sustained_clock" value="0.77"/>
  <prop id="attention_relief" value="0.282"/>
  <prop id="clock_spread" value="0.00556"/>
  <prop id="matmul_efficiency" value="0.778"/>
  <prop id="fp8_matmul_efficiency" value="0.78"/>
  <prop id="blockwise_matmul_efficiency" value="0.672"/>
  <prop id="unaligned_efficiency" value="0.632"/>
  <prop id="accumulation_share" value="0.323"/>
  <prop id="scan_efficiency" value="0.561"/>
  <prop id="strided_element_time" value="4.19e-10"/>
  <prop id="memory_efficiency" value="0.91"/>
  <prop id="matmul_memory_efficiency" value="0.861"/>
  <prop id="norm_efficiency" value="0.848"/>
  <prop id="softmax_efficiency" value="0.697"/>
  <prop id="activation_efficiency" value="0.848"/>
  <prop id="embedding_efficiency" value="0.857"/>
  <prop id="optimizer_efficiency" value="0.848"/>
  <prop id="flash1_efficiency" value="0.226"/>
  <prop id="flash2_efficiency" value="0.419"/>
  <prop id="vendor_attention_efficiency" value="0.73"/>
  <prop id="attention_backward_efficiency" value="0.843"/>
  <prop id="flash1_startup_keys" value="132"/>
  <prop id="flash2_startup_keys" value="210"/>
  <prop id="vendor_attention_startup_keys" value="418"/>
  <prop id="flash2_tail_tiles" value="0.822"/>
  <prop id="vendor_attention_tail_tiles" value="0.165"/>
  <prop id="flash1_reload_share" value="0.178"/>
  <prop id="flash2_softmax_share" value="0.185"/>
  <prop id="vendor_attention_softmax_share" value="0.232"/>
  <prop id="head_dim_multiple" value="32"/>
  <prop id="compute_units" value="132"/>
  <prop id="tile" value="128"/>
  <prop id="tile_latency" value="654 ns"/>
  <prop id="tile_bandwidth" value="24.2 TB/s"/>
  <prop id="kernel_latency" value="1.05 us"/>
  <prop id="matmul_latency" value="1.73 us"/>
  <prop id="collective_latency" value="5.20 us"/>
  <prop id="collective_share" value="0.138"/>
  <prop id="overlap_efficiency" value="0.569"/>
  <prop id="nccl.all_to_all" value="pxn"/>
  <prop id="nccl.tree_efficiency" value="0.72"/>
  <prop id="nccl.nvls_efficiency" value="0.849"/>
  <prop id="nccl.ll_efficiency" value="0.388"/>
  <prop id="nccl.ll128_efficiency" value="0.7"/>
  <prop id="nccl.nvls_latency" value="31.5 us"/>
  <prop id="nccl.step_latency" value="1e-07"/>
  <prop id="nccl.simple_trips" value="2.81"/>
  <prop id="nccl.chunk_latency" value="10.6 us"/>
  <prop id="nccl.copy_bandwidth" value="1.35 TB/s"/>
  <prop id="nccl.peer_latency" value="4.16 us"/>
  <prop id="nccl.peer_bandwidth" value="24.9 GB/s"/>
  <prop id="nccl.light_occupancy" value="0.5"/>
  <prop id="dispatch_efficiency" value="0.908"/>
  <prop id="dispatch_latency" value="40.2 us"/>
  <prop id="deepep_sm_bandwidth" value="26 GB/s"/>
  <prop id="deepepv2_sm_bandwidth" value="70 GB/s"/>
  <prop id="hybridep_sm_bandwidth" value="70 GB/s"/>
  <prop id="deepep_copy_time" value="170 ns"/>
  <prop id="deepepv2_copy_time" value="6e-08"/>
  <prop id="hybridep_copy_time" value="6e-08"/>
  <prop id="deepep_relay_latency" value="108 us"/>
  <prop id="deepepv2_relay_latency" value="15.9 us"/>
  <prop id="hybridep_relay_latency" value="226 us"/>
  <prop id="host_devices" value="8"/>
  <prop id="host_bandwidth" value="50 GB/s"/>
  <prop id="host_memory" value="2199023255552"/>
  <prop id="host_memory_bandwidth" value="614 GB/s"/>
  <prop id="host_optimizer_bandwidth" value="265 GB/s"/>
  <prop id="nvme_bandwidth" value="28 GB/s"/>
  <zone id="empty" routing="None"/>
  <link id="hop" bandwidth="1000EBps" latency="0s" sharing_policy="FATPIPE"/>
  <link id="nvlink0" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink1" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink2" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink3" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink4" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink5" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink6" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink7" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink8" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink9" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink10" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink11" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink12" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink13" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink14" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink15" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink16" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink17" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink18" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink19" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink20" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink21" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink22" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink23" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink24" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink25" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink26" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink27" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink28" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink29" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink30" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink31" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink32" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink33" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink34" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink35" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink36" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink37" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink38" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink39" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink40" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink41" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink42" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink43" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink44" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink45" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink46" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink47" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink48" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink49" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink50" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink51" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink52" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink53" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink54" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink55" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink56" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink57" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink58" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink59" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink60" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink61" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink62" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink63" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink64" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink65" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink66" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink67" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink68" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink69" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink70" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink71" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink72" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink73" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink74" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink75" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink76" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink77" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink78" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink79" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink80" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink81" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink82" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink83" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink84" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink85" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink86" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink87" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink88" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink89" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink90" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink91" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink92" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink93" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink94" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink95" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink96" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink97" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink98" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink99" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink100" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink101" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink102" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink103" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink104" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink105" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink106" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink107" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink108" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink109" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink110" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink111" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink112" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink113" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink114" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink115" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink116" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink117" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink118" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink119" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink120" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink121" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink122" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink123" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink124" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink125" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink126" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink127" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink128" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink129" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink130" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink131" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink132" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink133" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink134" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink135" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink136" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink137" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink138" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink139" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink140" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink141" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink142" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink143" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink144" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink145" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink146" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink147" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink148" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink149" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink150" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink151" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink152" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink153" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink154" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink155" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink156" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink157" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink158" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink159" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink160" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink161" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink162" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink163" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink164" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink165" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink166" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink167" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink168" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink169" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink170" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink171" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink172" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink173" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink174" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink175" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink176" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink177" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink178" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink179" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink180" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink181" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink182" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink183" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink184" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink185" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink186" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink187" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink188" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink189" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink190" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink191" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink192" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink193" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink194" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink195" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink196" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink197" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink198" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink199" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink200" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink201" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink202" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink203" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink204" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink205" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink206" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink207" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink208" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink209" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink210" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink211" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink212" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink213" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink214" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink215" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink216" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink217" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink218" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink219" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink220" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink221" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink222" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink223" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink224" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink225" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink226" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink227" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink228" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink229" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink230" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink231" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink232" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink233" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink234" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink235" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink236" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink237" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink238" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink239" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink240" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink241" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink242" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink243" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink244" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink245" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink246" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink247" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink248" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink249" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink250" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink251" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink252" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink253" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink254" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink255" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic0" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic1" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic2" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic3" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic4" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic5" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic6" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic7" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic8" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic9" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic10" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic11" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic12" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic13" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic14" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic15" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic16" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic17" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic18" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic19" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic20" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic21" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic22" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic23" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic24" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic25" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic26" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic27" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic28" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic29" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic30" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic31" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic32" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic33" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic34" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic35" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic36" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic37" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic38" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic39" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic40" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic41" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic42" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic43" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic44" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic45" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic46" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic47" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic48" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic49" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic50" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic51" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic52" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic53" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic54" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic55" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic56" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic57" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic58" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic59" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic60" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic61" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic62" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic63" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic64" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic65" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic66" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic67" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic68" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic69" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic70" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic71" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic72" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic73" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic74" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic75" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic76" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic77" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic78" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic79" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic80" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic81" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic82" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic83" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic84" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic85" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic86" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic87" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic88" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic89" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic90" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic91" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic92" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic93" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic94" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic95" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic96" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic97" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic98" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic99" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic100" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic101" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic102" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic103" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic104" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic105" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic106" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic107" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic108" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic109" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic110" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic111" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic112" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic113" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic114" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic115" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic116" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic117" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic118" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic119" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic120" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic121" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic122" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic123" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic124" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic125" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic126" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic127" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic128" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic129" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic130" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic131" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic132" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic133" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic134" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic135" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic136" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic137" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic138" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic139" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic140" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic141" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic142" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic143" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic144" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic145" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic146" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic147" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic148" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic149" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic150" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic151" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic152" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic153" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic154" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic155" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic156" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic157" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic158" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic159" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic160" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic161" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic162" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic163" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic164" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic165" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic166" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic167" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic168" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic169" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic170" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic171" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic172" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic173" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic174" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic175" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic176" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic177" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic178" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic179" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic180" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic181" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic182" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic183" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic184" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic185" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic186" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic187" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic188" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic189" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic190" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic191" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic192" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic193" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic194" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic195" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic196" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic197" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic198" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic199" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic200" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic201" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic202" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic203" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic204" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic205" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic206" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic207" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic208" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic209" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic210" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic211" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic212" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic213" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic214" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic215" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic216" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic217" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic218" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic219" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic220" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic221" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic222" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic223" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic224" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic225" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic226" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic227" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic228" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic229" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic230" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic231" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic232" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic233" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic234" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic235" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic236" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic237" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic238" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic239" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic240" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic241" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic242" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic243" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic244" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic245" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic246" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic247" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic248" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic249" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic250" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic251" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic252" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic253" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic254" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic255" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="uplink0" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink1" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink2" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink3" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink4" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink5" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink6" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink7" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="pcie0" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie1" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie2" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie3" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie4" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie5" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie6" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie7" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie8" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie9" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie10" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie11" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie12" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie13" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie14" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie15" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie16" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie17" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie18" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie19" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie20" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie21" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie22" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie23" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie24" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie25" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie26" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie27" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie28" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie29" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie30" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie31" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie32" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie33" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie34" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie35" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie36" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie37" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie38" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie39" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie40" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie41" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie42" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie43" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie44" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie45" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie46" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie47" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie48" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie49" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie50" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie51" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie52" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie53" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie54" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie55" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie56" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie57" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie58" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie59" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie60" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie61" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie62" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie63" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie64" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie65" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie66" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie67" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie68" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie69" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie70" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie71" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie72" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie73" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie74" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie75" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie76" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie77" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie78" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie79" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie80" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie81" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie82" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie83" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie84" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie85" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie86" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie87" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie88" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie89" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie90" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie91" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie92" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie93" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie94" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie95" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie96" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie97" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie98" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie99" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie100" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie101" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie102" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie103" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie104" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie105" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie106" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie107" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie108" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie109" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie110" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie111" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie112" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie113" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie114" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie115" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie116" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie117" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie118" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie119" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie120" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie121" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie122" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie123" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie124" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie125" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie126" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie127" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie128" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie129" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie130" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie131" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie132" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie133" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie134" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie135" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie136" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie137" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie138" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie139" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie140" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie141" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie142" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie143" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie144" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie145" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie146" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie147" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie148" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie149" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie150" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie151" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie152" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie153" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie154" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie155" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie156" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie157" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie158" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie159" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie160" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie161" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie162" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie163" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie164" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie165" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie166" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie167" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie168" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie169" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie170" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie171" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie172" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie173" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie174" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie175" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie176" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie177" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie178" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie179" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie180" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie181" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie182" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie183" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie184" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie185" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie186" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie187" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie188" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie189" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie190" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie191" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie192" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie193" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie194" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie195" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie196" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie197" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie198" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie199" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie200" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie201" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie202" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie203" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie204" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie205" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie206" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie207" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie208" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie209" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie210" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie211" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie212" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie213" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie214" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie215" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie216" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie217" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie218" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie219" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie220" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie221" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie222" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie223" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie224" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie225" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie226" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie227" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie228" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie229" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie230" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie231" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie232" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie233" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie234" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie235" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie236" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie237" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie238" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie239" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie240" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie241" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie242" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie243" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie244" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie245" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie246" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie247" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie248" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie249" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie250" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie251" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie252" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie253" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie254" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie255" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="memory0" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory1" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory2" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory3" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory4" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory5" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory6" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory7" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory8" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory9" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory10" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory11" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory12" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory13" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory14" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory15" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory16" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory17" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory18" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory19" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory20" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory21" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory22" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory23" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory24" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory25" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory26" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory27" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory28" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory29" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory30" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory31" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="nvme0" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme1" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme2" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme3" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme4" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme5" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme6" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme7" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme8" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme9" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme10" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme11" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme12" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme13" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme14" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme15" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme16" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme17" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme18" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme19" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme20" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme21" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme22" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme23" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme24" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme25" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme26" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme27" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme28" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme29" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme30" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme31" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="cpu0" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu1" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu2" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu3" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu4" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu5" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu6" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu7" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu8" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu9" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu10" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu11" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu12" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu13" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu14" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu15" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu16" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu17" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu18" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu19" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu20" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu21" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu22" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu23" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu24" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu25" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu26" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu27" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu28" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu29" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu30" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu31" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <zone id="pod0" routing="DijkstraCache">
    <host id="gpu0" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="host_memory0" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="0"/></host>
    <host id="host_nvme0" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="0"/></host>
    <host id="host_cpu0" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="0"/></host>
    <host id="gpu1" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu2" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu3" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu4" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu5" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu6" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu7" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu8" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="host_memory1" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="1"/></host>
    <host id="host_nvme1" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="1"/></host>
    <host id="host_cpu1" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="1"/></host>
    <host id="gpu9" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="gpu10" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="gpu11" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="gpu12" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="gpu13" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="gpu14" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="gpu15" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="gpu16" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="host_memory2" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="2"/></host>
    <host id="host_nvme2" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="2"/></host>
    <host id="host_cpu2" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="2"/></host>
    <host id="gpu17" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="gpu18" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="gpu19" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="gpu20" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="gpu21" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="gpu22" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="gpu23" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="gpu24" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="host_memory3" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="3"/></host>
    <host id="host_nvme3" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="3"/></host>
    <host id="host_cpu3" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="3"/></host>
    <host id="gpu25" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="gpu26" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="gpu27" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="gpu28" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="gpu29" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="gpu30" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="gpu31" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="gpu32" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="host_memory4" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="4"/></host>
    <host id="host_nvme4" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="4"/></host>
    <host id="host_cpu4" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="4"/></host>
    <host id="gpu33" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="gpu34" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="gpu35" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="gpu36" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="gpu37" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="gpu38" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="gpu39" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="gpu40" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="host_memory5" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="5"/></host>
    <host id="host_nvme5" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="5"/></host>
    <host id="host_cpu5" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="5"/></host>
    <host id="gpu41" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="gpu42" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="gpu43" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="gpu44" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="gpu45" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="gpu46" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="gpu47" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="gpu48" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="host_memory6" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="6"/></host>
    <host id="host_nvme6" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="6"/></host>
    <host id="host_cpu6" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="6"/></host>
    <host id="gpu49" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="gpu50" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="gpu51" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="gpu52" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="gpu53" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="gpu54" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="gpu55" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="gpu56" speed="989Tf"><prop id="node" value="7"/></host>
    <host id="host_memory7" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="7"/></host>
    <host id="host_nvme7" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="7"/></host>
    <host id="host_cpu7" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="7"/></host>
    <host id="gpu57" speed="989Tf"><prop id="node" value="7"/></host>
    <host id="gpu58" speed="989Tf"><prop id="node" value="7"/></host>
    <host id="gpu59" speed="989Tf"><prop id="node" value="7"/></host>
    <host id="gpu60" speed="989Tf"><prop id="node" value="7"/></host>
    <host id="gpu61" speed="989Tf"><prop id="node" value="7"/></host>
    <host id="gpu62" speed="989Tf"><prop id="node" value="7"/></host>
    <host id="gpu63" speed="989Tf"><prop id="node" value="7"/></host>
    <host id="gpu64" speed="989Tf"><prop id="node" value="8"/></host>
    <host id="host_memory8" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="8"/></host>
    <host id="host_nvme8" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="8"/></host>
    <host id="host_cpu8" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="8"/></host>
    <host id="gpu65" speed="989Tf"><prop id="node" value="8"/></host>
    <host id="gpu66" speed="989Tf"><prop id="node" value="8"/></host>
    <host id="gpu67" speed="989Tf"><prop id="node" value="8"/></host>
    <host id="gpu68" speed="989Tf"><prop id="node" value="8"/></host>
    <host id="gpu69" speed="989Tf"><prop id="node" value="8"/></host>
    <host id="gpu70" speed="989Tf"><prop id="node" value="8"/></host>
    <host id="gpu71" speed="989Tf"><prop id="node" value="8"/></host>
    <host id="gpu72" speed="989Tf"><prop id="node" value="9"/></host>
    <host id="host_memory9" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="9"/></host>
    <host id="host_nvme9" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="9"/></host>
    <host id="host_cpu9" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="9"/></host>
    <host id="gpu73" speed="989Tf"><prop id="node" value="9"/></host>
    <host id="gpu74" speed="989Tf"><prop id="node" value="9"/></host>
    <host id="gpu75" speed="989Tf"><prop id="node" value="9"/></host>
    <host id="gpu76" speed="989Tf"><prop id="node" value="9"/></host>
    <host id="gpu77" speed="989Tf"><prop id="node" value="9"/></host>
    <host id="gpu78" speed="989Tf"><prop id="node" value="9"/></host>
    <host id="gpu79" speed="989Tf"><prop id="node" value="9"/></host>
    <host id="gpu80" speed="989Tf"><prop id="node" value="10"/></host>
    <host id="host_memory10" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="10"/></host>
    <host id="host_nvme10" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="10"/></host>
    <host id="host_cpu10" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="10"/></host>
    <host id="gpu81" speed="989Tf"><prop id="node" value="10"/></host>
    <host id="gpu82" speed="989Tf"><prop id="node" value="10"/></host>
    <host id="gpu83" speed="989Tf"><prop id="node" value="10"/></host>
    <host id="gpu84" speed="989Tf"><prop id="node" value="10"/></host>
    <host id="gpu85" speed="989Tf"><prop id="node" value="10"/></host>
    <host id="gpu86" speed="989Tf"><prop id="node" value="10"/></host>
    <host id="gpu87" speed="989Tf"><prop id="node" value="10"/></host>
    <host id="gpu88" speed="989Tf"><prop id="node" value="11"/></host>
    <host id="host_memory11" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="11"/></host>
    <host id="host_nvme11" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="11"/></host>
    <host id="host_cpu11" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="11"/></host>
    <host id="gpu89" speed="989Tf"><prop id="node" value="11"/></host>
    <host id="gpu90" speed="989Tf"><prop id="node" value="11"/></host>
    <host id="gpu91" speed="989Tf"><prop id="node" value="11"/></host>
    <host id="gpu92" speed="989Tf"><prop id="node" value="11"/></host>
    <host id="gpu93" speed="989Tf"><prop id="node" value="11"/></host>
    <host id="gpu94" speed="989Tf"><prop id="node" value="11"/></host>
    <host id="gpu95" speed="989Tf"><prop id="node" value="11"/></host>
    <host id="gpu96" speed="989Tf"><prop id="node" value="12"/></host>
    <host id="host_memory12" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="12"/></host>
    <host id="host_nvme12" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="12"/></host>
    <host id="host_cpu12" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="12"/></host>
    <host id="gpu97" speed="989Tf"><prop id="node" value="12"/></host>
    <host id="gpu98" speed="989Tf"><prop id="node" value="12"/></host>
    <host id="gpu99" speed="989Tf"><prop id="node" value="12"/></host>
    <host id="gpu100" speed="989Tf"><prop id="node" value="12"/></host>
    <host id="gpu101" speed="989Tf"><prop id="node" value="12"/></host>
    <host id="gpu102" speed="989Tf"><prop id="node" value="12"/></host>
    <host id="gpu103" speed="989Tf"><prop id="node" value="12"/></host>
    <host id="gpu104" speed="989Tf"><prop id="node" value="13"/></host>
    <host id="host_memory13" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="13"/></host>
    <host id="host_nvme13" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="13"/></host>
    <host id="host_cpu13" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="13"/></host>
    <host id="gpu105" speed="989Tf"><prop id="node" value="13"/></host>
    <host id="gpu106" speed="989Tf"><prop id="node" value="13"/></host>
    <host id="gpu107" speed="989Tf"><prop id="node" value="13"/></host>
    <host id="gpu108" speed="989Tf"><prop id="node" value="13"/></host>
    <host id="gpu109" speed="989Tf"><prop id="node" value="13"/></host>
    <host id="gpu110" speed="989Tf"><prop id="node" value="13"/></host>
    <host id="gpu111" speed="989Tf"><prop id="node" value="13"/></host>
    <host id="gpu112" speed="989Tf"><prop id="node" value="14"/></host>
    <host id="host_memory14" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="14"/></host>
    <host id="host_nvme14" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="14"/></host>
    <host id="host_cpu14" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="14"/></host>
    <host id="gpu113" speed="989Tf"><prop id="node" value="14"/></host>
    <host id="gpu114" speed="989Tf"><prop id="node" value="14"/></host>
    <host id="gpu115" speed="989Tf"><prop id="node" value="14"/></host>
    <host id="gpu116" speed="989Tf"><prop id="node" value="14"/></host>
    <host id="gpu117" speed="989Tf"><prop id="node" value="14"/></host>
    <host id="gpu118" speed="989Tf"><prop id="node" value="14"/></host>
    <host id="gpu119" speed="989Tf"><prop id="node" value="14"/></host>
    <host id="gpu120" speed="989Tf"><prop id="node" value="15"/></host>
    <host id="host_memory15" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="15"/></host>
    <host id="host_nvme15" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="15"/></host>
    <host id="host_cpu15" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="15"/></host>
    <host id="gpu121" speed="989Tf"><prop id="node" value="15"/></host>
    <host id="gpu122" speed="989Tf"><prop id="node" value="15"/></host>
    <host id="gpu123" speed="989Tf"><prop id="node" value="15"/></host>
    <host id="gpu124" speed="989Tf"><prop id="node" value="15"/></host>
    <host id="gpu125" speed="989Tf"><prop id="node" value="15"/></host>
    <host id="gpu126" speed="989Tf"><prop id="node" value="15"/></host>
    <host id="gpu127" speed="989Tf"><prop id="node" value="15"/></host>
    <host id="gpu128" speed="989Tf"><prop id="node" value="16"/></host>
    <host id="host_memory16" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="16"/></host>
    <host id="host_nvme16" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="16"/></host>
    <host id="host_cpu16" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="16"/></host>
    <host id="gpu129" speed="989Tf"><prop id="node" value="16"/></host>
    <host id="gpu130" speed="989Tf"><prop id="node" value="16"/></host>
    <host id="gpu131" speed="989Tf"><prop id="node" value="16"/></host>
    <host id="gpu132" speed="989Tf"><prop id="node" value="16"/></host>
    <host id="gpu133" speed="989Tf"><prop id="node" value="16"/></host>
    <host id="gpu134" speed="989Tf"><prop id="node" value="16"/></host>
    <host id="gpu135" speed="989Tf"><prop id="node" value="16"/></host>
    <host id="gpu136" speed="989Tf"><prop id="node" value="17"/></host>
    <host id="host_memory17" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="17"/></host>
    <host id="host_nvme17" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="17"/></host>
    <host id="host_cpu17" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="17"/></host>
    <host id="gpu137" speed="989Tf"><prop id="node" value="17"/></host>
    <host id="gpu138" speed="989Tf"><prop id="node" value="17"/></host>
    <host id="gpu139" speed="989Tf"><prop id="node" value="17"/></host>
    <host id="gpu140" speed="989Tf"><prop id="node" value="17"/></host>
    <host id="gpu141" speed="989Tf"><prop id="node" value="17"/></host>
    <host id="gpu142" speed="989Tf"><prop id="node" value="17"/></host>
    <host id="gpu143" speed="989Tf"><prop id="node" value="17"/></host>
    <host id="gpu144" speed="989Tf"><prop id="node" value="18"/></host>
    <host id="host_memory18" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="18"/></host>
    <host id="host_nvme18" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="18"/></host>
    <host id="host_cpu18" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="18"/></host>
    <host id="gpu145" speed="989Tf"><prop id="node" value="18"/></host>
    <host id="gpu146" speed="989Tf"><prop id="node" value="18"/></host>
    <host id="gpu147" speed="989Tf"><prop id="node" value="18"/></host>
    <host id="gpu148" speed="989Tf"><prop id="node" value="18"/></host>
    <host id="gpu149" speed="989Tf"><prop id="node" value="18"/></host>
    <host id="gpu150" speed="989Tf"><prop id="node" value="18"/></host>
    <host id="gpu151" speed="989Tf"><prop id="node" value="18"/></host>
    <host id="gpu152" speed="989Tf"><prop id="node" value="19"/></host>
    <host id="host_memory19" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="19"/></host>
    <host id="host_nvme19" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="19"/></host>
    <host id="host_cpu19" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="19"/></host>
    <host id="gpu153" speed="989Tf"><prop id="node" value="19"/></host>
    <host id="gpu154" speed="989Tf"><prop id="node" value="19"/></host>
    <host id="gpu155" speed="989Tf"><prop id="node" value="19"/></host>
    <host id="gpu156" speed="989Tf"><prop id="node" value="19"/></host>
    <host id="gpu157" speed="989Tf"><prop id="node" value="19"/></host>
    <host id="gpu158" speed="989Tf"><prop id="node" value="19"/></host>
    <host id="gpu159" speed="989Tf"><prop id="node" value="19"/></host>
    <host id="gpu160" speed="989Tf"><prop id="node" value="20"/></host>
    <host id="host_memory20" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="20"/></host>
    <host id="host_nvme20" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="20"/></host>
    <host id="host_cpu20" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="20"/></host>
    <host id="gpu161" speed="989Tf"><prop id="node" value="20"/></host>
    <host id="gpu162" speed="989Tf"><prop id="node" value="20"/></host>
    <host id="gpu163" speed="989Tf"><prop id="node" value="20"/></host>
    <host id="gpu164" speed="989Tf"><prop id="node" value="20"/></host>
    <host id="gpu165" speed="989Tf"><prop id="node" value="20"/></host>
    <host id="gpu166" speed="989Tf"><prop id="node" value="20"/></host>
    <host id="gpu167" speed="989Tf"><prop id="node" value="20"/></host>
    <host id="gpu168" speed="989Tf"><prop id="node" value="21"/></host>
    <host id="host_memory21" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="21"/></host>
    <host id="host_nvme21" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="21"/></host>
    <host id="host_cpu21" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="21"/></host>
    <host id="gpu169" speed="989Tf"><prop id="node" value="21"/></host>
    <host id="gpu170" speed="989Tf"><prop id="node" value="21"/></host>
    <host id="gpu171" speed="989Tf"><prop id="node" value="21"/></host>
    <host id="gpu172" speed="989Tf"><prop id="node" value="21"/></host>
    <host id="gpu173" speed="989Tf"><prop id="node" value="21"/></host>
    <host id="gpu174" speed="989Tf"><prop id="node" value="21"/></host>
    <host id="gpu175" speed="989Tf"><prop id="node" value="21"/></host>
    <host id="gpu176" speed="989Tf"><prop id="node" value="22"/></host>
    <host id="host_memory22" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="22"/></host>
    <host id="host_nvme22" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="22"/></host>
    <host id="host_cpu22" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="22"/></host>
    <host id="gpu177" speed="989Tf"><prop id="node" value="22"/></host>
    <host id="gpu178" speed="989Tf"><prop id="node" value="22"/></host>
    <host id="gpu179" speed="989Tf"><prop id="node" value="22"/></host>
    <host id="gpu180" speed="989Tf"><prop id="node" value="22"/></host>
    <host id="gpu181" speed="989Tf"><prop id="node" value="22"/></host>
    <host id="gpu182" speed="989Tf"><prop id="node" value="22"/></host>
    <host id="gpu183" speed="989Tf"><prop id="node" value="22"/></host>
    <host id="gpu184" speed="989Tf"><prop id="node" value="23"/></host>
    <host id="host_memory23" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="23"/></host>
    <host id="host_nvme23" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="23"/></host>
    <host id="host_cpu23" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="23"/></host>
    <host id="gpu185" speed="989Tf"><prop id="node" value="23"/></host>
    <host id="gpu186" speed="989Tf"><prop id="node" value="23"/></host>
    <host id="gpu187" speed="989Tf"><prop id="node" value="23"/></host>
    <host id="gpu188" speed="989Tf"><prop id="node" value="23"/></host>
    <host id="gpu189" speed="989Tf"><prop id="node" value="23"/></host>
    <host id="gpu190" speed="989Tf"><prop id="node" value="23"/></host>
    <host id="gpu191" speed="989Tf"><prop id="node" value="23"/></host>
    <host id="gpu192" speed="989Tf"><prop id="node" value="24"/></host>
    <host id="host_memory24" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="24"/></host>
    <host id="host_nvme24" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="24"/></host>
    <host id="host_cpu24" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="24"/></host>
    <host id="gpu193" speed="989Tf"><prop id="node" value="24"/></host>
    <host id="gpu194" speed="989Tf"><prop id="node" value="24"/></host>
    <host id="gpu195" speed="989Tf"><prop id="node" value="24"/></host>
    <host id="gpu196" speed="989Tf"><prop id="node" value="24"/></host>
    <host id="gpu197" speed="989Tf"><prop id="node" value="24"/></host>
    <host id="gpu198" speed="989Tf"><prop id="node" value="24"/></host>
    <host id="gpu199" speed="989Tf"><prop id="node" value="24"/></host>
    <host id="gpu200" speed="989Tf"><prop id="node" value="25"/></host>
    <host id="host_memory25" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="25"/></host>
    <host id="host_nvme25" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="25"/></host>
    <host id="host_cpu25" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="25"/></host>
    <host id="gpu201" speed="989Tf"><prop id="node" value="25"/></host>
    <host id="gpu202" speed="989Tf"><prop id="node" value="25"/></host>
    <host id="gpu203" speed="989Tf"><prop id="node" value="25"/></host>
    <host id="gpu204" speed="989Tf"><prop id="node" value="25"/></host>
    <host id="gpu205" speed="989Tf"><prop id="node" value="25"/></host>
    <host id="gpu206" speed="989Tf"><prop id="node" value="25"/></host>
    <host id="gpu207" speed="989Tf"><prop id="node" value="25"/></host>
    <host id="gpu208" speed="989Tf"><prop id="node" value="26"/></host>
    <host id="host_memory26" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="26"/></host>
    <host id="host_nvme26" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="26"/></host>
    <host id="host_cpu26" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="26"/></host>
    <host id="gpu209" speed="989Tf"><prop id="node" value="26"/></host>
    <host id="gpu210" speed="989Tf"><prop id="node" value="26"/></host>
    <host id="gpu211" speed="989Tf"><prop id="node" value="26"/></host>
    <host id="gpu212" speed="989Tf"><prop id="node" value="26"/></host>
    <host id="gpu213" speed="989Tf"><prop id="node" value="26"/></host>
    <host id="gpu214" speed="989Tf"><prop id="node" value="26"/></host>
    <host id="gpu215" speed="989Tf"><prop id="node" value="26"/></host>
    <host id="gpu216" speed="989Tf"><prop id="node" value="27"/></host>
    <host id="host_memory27" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="27"/></host>
    <host id="host_nvme27" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="27"/></host>
    <host id="host_cpu27" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="27"/></host>
    <host id="gpu217" speed="989Tf"><prop id="node" value="27"/></host>
    <host id="gpu218" speed="989Tf"><prop id="node" value="27"/></host>
    <host id="gpu219" speed="989Tf"><prop id="node" value="27"/></host>
    <host id="gpu220" speed="989Tf"><prop id="node" value="27"/></host>
    <host id="gpu221" speed="989Tf"><prop id="node" value="27"/></host>
    <host id="gpu222" speed="989Tf"><prop id="node" value="27"/></host>
    <host id="gpu223" speed="989Tf"><prop id="node" value="27"/></host>
    <host id="gpu224" speed="989Tf"><prop id="node" value="28"/></host>
    <host id="host_memory28" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="28"/></host>
    <host id="host_nvme28" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="28"/></host>
    <host id="host_cpu28" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="28"/></host>
    <host id="gpu225" speed="989Tf"><prop id="node" value="28"/></host>
    <host id="gpu226" speed="989Tf"><prop id="node" value="28"/></host>
    <host id="gpu227" speed="989Tf"><prop id="node" value="28"/></host>
    <host id="gpu228" speed="989Tf"><prop id="node" value="28"/></host>
    <host id="gpu229" speed="989Tf"><prop id="node" value="28"/></host>
    <host id="gpu230" speed="989Tf"><prop id="node" value="28"/></host>
    <host id="gpu231" speed="989Tf"><prop id="node" value="28"/></host>
    <host id="gpu232" speed="989Tf"><prop id="node" value="29"/></host>
    <host id="host_memory29" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="29"/></host>
    <host id="host_nvme29" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="29"/></host>
    <host id="host_cpu29" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="29"/></host>
    <host id="gpu233" speed="989Tf"><prop id="node" value="29"/></host>
    <host id="gpu234" speed="989Tf"><prop id="node" value="29"/></host>
    <host id="gpu235" speed="989Tf"><prop id="node" value="29"/></host>
    <host id="gpu236" speed="989Tf"><prop id="node" value="29"/></host>
    <host id="gpu237" speed="989Tf"><prop id="node" value="29"/></host>
    <host id="gpu238" speed="989Tf"><prop id="node" value="29"/></host>
    <host id="gpu239" speed="989Tf"><prop id="node" value="29"/></host>
    <host id="gpu240" speed="989Tf"><prop id="node" value="30"/></host>
    <host id="host_memory30" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="30"/></host>
    <host id="host_nvme30" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="30"/></host>
    <host id="host_cpu30" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="30"/></host>
    <host id="gpu241" speed="989Tf"><prop id="node" value="30"/></host>
    <host id="gpu242" speed="989Tf"><prop id="node" value="30"/></host>
    <host id="gpu243" speed="989Tf"><prop id="node" value="30"/></host>
    <host id="gpu244" speed="989Tf"><prop id="node" value="30"/></host>
    <host id="gpu245" speed="989Tf"><prop id="node" value="30"/></host>
    <host id="gpu246" speed="989Tf"><prop id="node" value="30"/></host>
    <host id="gpu247" speed="989Tf"><prop id="node" value="30"/></host>
    <host id="gpu248" speed="989Tf"><prop id="node" value="31"/></host>
    <host id="host_memory31" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="31"/></host>
    <host id="host_nvme31" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="31"/></host>
    <host id="host_cpu31" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="31"/></host>
    <host id="gpu249" speed="989Tf"><prop id="node" value="31"/></host>
    <host id="gpu250" speed="989Tf"><prop id="node" value="31"/></host>
    <host id="gpu251" speed="989Tf"><prop id="node" value="31"/></host>
    <host id="gpu252" speed="989Tf"><prop id="node" value="31"/></host>
    <host id="gpu253" speed="989Tf"><prop id="node" value="31"/></host>
    <host id="gpu254" speed="989Tf"><prop id="node" value="31"/></host>
    <host id="gpu255" speed="989Tf"><prop id="node" value="31"/></host>
    <router id="nvswitch0"/>
    <router id="leaf0"/>
    <router id="leaf1"/>
    <router id="leaf2"/>
    <router id="leaf3"/>
    <router id="leaf4"/>
    <router id="leaf5"/>
    <router id="leaf6"/>
    <router id="leaf7"/>
    <router id="nvswitch1"/>
    <router id="nvswitch2"/>
    <router id="nvswitch3"/>
    <router id="nvswitch4"/>
    <router id="nvswitch5"/>
    <router id="nvswitch6"/>
    <router id="nvswitch7"/>
    <router id="nvswitch8"/>
    <router id="nvswitch9"/>
    <router id="nvswitch10"/>
    <router id="nvswitch11"/>
    <router id="nvswitch12"/>
    <router id="nvswitch13"/>
    <router id="nvswitch14"/>
    <router id="nvswitch15"/>
    <router id="nvswitch16"/>
    <router id="nvswitch17"/>
    <router id="nvswitch18"/>
    <router id="nvswitch19"/>
    <router id="nvswitch20"/>
    <router id="nvswitch21"/>
    <router id="nvswitch22"/>
    <router id="nvswitch23"/>
    <router id="nvswitch24"/>
    <router id="nvswitch25"/>
    <router id="nvswitch26"/>
    <router id="nvswitch27"/>
    <router id="nvswitch28"/>
    <router id="nvswitch29"/>
    <router id="nvswitch30"/>
    <router id="nvswitch31"/>
    <router id="spine0"/>
    <route src="gpu0" dst="nvswitch0"><link_ctn id="nvlink0" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu0" dst="leaf0"><link_ctn id="pcie0" direction="UP"/><link_ctn id="nic0" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu0" dst="host_memory0"><link_ctn id="pcie0" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory0" dst="host_nvme0"><link_ctn id="nvme0" direction="DOWN"/><link_ctn id="memory0"/></route>
    <route src="host_memory0" dst="host_cpu0"><link_ctn id="cpu0"/><link_ctn id="memory0"/></route>
    <route src="gpu1" dst="nvswitch0"><link_ctn id="nvlink1" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu1" dst="leaf1"><link_ctn id="pcie1" direction="UP"/><link_ctn id="nic1" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu1" dst="host_memory0"><link_ctn id="pcie1" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu2" dst="nvswitch0"><link_ctn id="nvlink2" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu2" dst="leaf2"><link_ctn id="pcie2" direction="UP"/><link_ctn id="nic2" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu2" dst="host_memory0"><link_ctn id="pcie2" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu3" dst="nvswitch0"><link_ctn id="nvlink3" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu3" dst="leaf3"><link_ctn id="pcie3" direction="UP"/><link_ctn id="nic3" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu3" dst="host_memory0"><link_ctn id="pcie3" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu4" dst="nvswitch0"><link_ctn id="nvlink4" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu4" dst="leaf4"><link_ctn id="pcie4" direction="UP"/><link_ctn id="nic4" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu4" dst="host_memory0"><link_ctn id="pcie4" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu5" dst="nvswitch0"><link_ctn id="nvlink5" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu5" dst="leaf5"><link_ctn id="pcie5" direction="UP"/><link_ctn id="nic5" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu5" dst="host_memory0"><link_ctn id="pcie5" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu6" dst="nvswitch0"><link_ctn id="nvlink6" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu6" dst="leaf6"><link_ctn id="pcie6" direction="UP"/><link_ctn id="nic6" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu6" dst="host_memory0"><link_ctn id="pcie6" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu7" dst="nvswitch0"><link_ctn id="nvlink7" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu7" dst="leaf7"><link_ctn id="pcie7" direction="UP"/><link_ctn id="nic7" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu7" dst="host_memory0"><link_ctn id="pcie7" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu8" dst="nvswitch1"><link_ctn id="nvlink8" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu8" dst="leaf0"><link_ctn id="pcie8" direction="UP"/><link_ctn id="nic8" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu8" dst="host_memory1"><link_ctn id="pcie8" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory1" dst="host_nvme1"><link_ctn id="nvme1" direction="DOWN"/><link_ctn id="memory1"/></route>
    <route src="host_memory1" dst="host_cpu1"><link_ctn id="cpu1"/><link_ctn id="memory1"/></route>
    <route src="gpu9" dst="nvswitch1"><link_ctn id="nvlink9" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu9" dst="leaf1"><link_ctn id="pcie9" direction="UP"/><link_ctn id="nic9" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu9" dst="host_memory1"><link_ctn id="pcie9" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu10" dst="nvswitch1"><link_ctn id="nvlink10" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu10" dst="leaf2"><link_ctn id="pcie10" direction="UP"/><link_ctn id="nic10" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu10" dst="host_memory1"><link_ctn id="pcie10" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu11" dst="nvswitch1"><link_ctn id="nvlink11" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu11" dst="leaf3"><link_ctn id="pcie11" direction="UP"/><link_ctn id="nic11" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu11" dst="host_memory1"><link_ctn id="pcie11" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu12" dst="nvswitch1"><link_ctn id="nvlink12" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu12" dst="leaf4"><link_ctn id="pcie12" direction="UP"/><link_ctn id="nic12" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu12" dst="host_memory1"><link_ctn id="pcie12" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu13" dst="nvswitch1"><link_ctn id="nvlink13" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu13" dst="leaf5"><link_ctn id="pcie13" direction="UP"/><link_ctn id="nic13" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu13" dst="host_memory1"><link_ctn id="pcie13" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu14" dst="nvswitch1"><link_ctn id="nvlink14" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu14" dst="leaf6"><link_ctn id="pcie14" direction="UP"/><link_ctn id="nic14" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu14" dst="host_memory1"><link_ctn id="pcie14" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu15" dst="nvswitch1"><link_ctn id="nvlink15" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu15" dst="leaf7"><link_ctn id="pcie15" direction="UP"/><link_ctn id="nic15" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu15" dst="host_memory1"><link_ctn id="pcie15" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu16" dst="nvswitch2"><link_ctn id="nvlink16" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu16" dst="leaf0"><link_ctn id="pcie16" direction="UP"/><link_ctn id="nic16" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu16" dst="host_memory2"><link_ctn id="pcie16" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory2" dst="host_nvme2"><link_ctn id="nvme2" direction="DOWN"/><link_ctn id="memory2"/></route>
    <route src="host_memory2" dst="host_cpu2"><link_ctn id="cpu2"/><link_ctn id="memory2"/></route>
    <route src="gpu17" dst="nvswitch2"><link_ctn id="nvlink17" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu17" dst="leaf1"><link_ctn id="pcie17" direction="UP"/><link_ctn id="nic17" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu17" dst="host_memory2"><link_ctn id="pcie17" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu18" dst="nvswitch2"><link_ctn id="nvlink18" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu18" dst="leaf2"><link_ctn id="pcie18" direction="UP"/><link_ctn id="nic18" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu18" dst="host_memory2"><link_ctn id="pcie18" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu19" dst="nvswitch2"><link_ctn id="nvlink19" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu19" dst="leaf3"><link_ctn id="pcie19" direction="UP"/><link_ctn id="nic19" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu19" dst="host_memory2"><link_ctn id="pcie19" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu20" dst="nvswitch2"><link_ctn id="nvlink20" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu20" dst="leaf4"><link_ctn id="pcie20" direction="UP"/><link_ctn id="nic20" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu20" dst="host_memory2"><link_ctn id="pcie20" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu21" dst="nvswitch2"><link_ctn id="nvlink21" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu21" dst="leaf5"><link_ctn id="pcie21" direction="UP"/><link_ctn id="nic21" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu21" dst="host_memory2"><link_ctn id="pcie21" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu22" dst="nvswitch2"><link_ctn id="nvlink22" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu22" dst="leaf6"><link_ctn id="pcie22" direction="UP"/><link_ctn id="nic22" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu22" dst="host_memory2"><link_ctn id="pcie22" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu23" dst="nvswitch2"><link_ctn id="nvlink23" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu23" dst="leaf7"><link_ctn id="pcie23" direction="UP"/><link_ctn id="nic23" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu23" dst="host_memory2"><link_ctn id="pcie23" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu24" dst="nvswitch3"><link_ctn id="nvlink24" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu24" dst="leaf0"><link_ctn id="pcie24" direction="UP"/><link_ctn id="nic24" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu24" dst="host_memory3"><link_ctn id="pcie24" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory3" dst="host_nvme3"><link_ctn id="nvme3" direction="DOWN"/><link_ctn id="memory3"/></route>
    <route src="host_memory3" dst="host_cpu3"><link_ctn id="cpu3"/><link_ctn id="memory3"/></route>
    <route src="gpu25" dst="nvswitch3"><link_ctn id="nvlink25" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu25" dst="leaf1"><link_ctn id="pcie25" direction="UP"/><link_ctn id="nic25" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu25" dst="host_memory3"><link_ctn id="pcie25" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu26" dst="nvswitch3"><link_ctn id="nvlink26" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu26" dst="leaf2"><link_ctn id="pcie26" direction="UP"/><link_ctn id="nic26" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu26" dst="host_memory3"><link_ctn id="pcie26" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu27" dst="nvswitch3"><link_ctn id="nvlink27" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu27" dst="leaf3"><link_ctn id="pcie27" direction="UP"/><link_ctn id="nic27" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu27" dst="host_memory3"><link_ctn id="pcie27" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu28" dst="nvswitch3"><link_ctn id="nvlink28" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu28" dst="leaf4"><link_ctn id="pcie28" direction="UP"/><link_ctn id="nic28" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu28" dst="host_memory3"><link_ctn id="pcie28" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu29" dst="nvswitch3"><link_ctn id="nvlink29" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu29" dst="leaf5"><link_ctn id="pcie29" direction="UP"/><link_ctn id="nic29" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu29" dst="host_memory3"><link_ctn id="pcie29" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu30" dst="nvswitch3"><link_ctn id="nvlink30" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu30" dst="leaf6"><link_ctn id="pcie30" direction="UP"/><link_ctn id="nic30" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu30" dst="host_memory3"><link_ctn id="pcie30" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu31" dst="nvswitch3"><link_ctn id="nvlink31" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu31" dst="leaf7"><link_ctn id="pcie31" direction="UP"/><link_ctn id="nic31" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu31" dst="host_memory3"><link_ctn id="pcie31" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu32" dst="nvswitch4"><link_ctn id="nvlink32" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu32" dst="leaf0"><link_ctn id="pcie32" direction="UP"/><link_ctn id="nic32" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu32" dst="host_memory4"><link_ctn id="pcie32" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory4" dst="host_nvme4"><link_ctn id="nvme4" direction="DOWN"/><link_ctn id="memory4"/></route>
    <route src="host_memory4" dst="host_cpu4"><link_ctn id="cpu4"/><link_ctn id="memory4"/></route>
    <route src="gpu33" dst="nvswitch4"><link_ctn id="nvlink33" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu33" dst="leaf1"><link_ctn id="pcie33" direction="UP"/><link_ctn id="nic33" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu33" dst="host_memory4"><link_ctn id="pcie33" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu34" dst="nvswitch4"><link_ctn id="nvlink34" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu34" dst="leaf2"><link_ctn id="pcie34" direction="UP"/><link_ctn id="nic34" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu34" dst="host_memory4"><link_ctn id="pcie34" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu35" dst="nvswitch4"><link_ctn id="nvlink35" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu35" dst="leaf3"><link_ctn id="pcie35" direction="UP"/><link_ctn id="nic35" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu35" dst="host_memory4"><link_ctn id="pcie35" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu36" dst="nvswitch4"><link_ctn id="nvlink36" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu36" dst="leaf4"><link_ctn id="pcie36" direction="UP"/><link_ctn id="nic36" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu36" dst="host_memory4"><link_ctn id="pcie36" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu37" dst="nvswitch4"><link_ctn id="nvlink37" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu37" dst="leaf5"><link_ctn id="pcie37" direction="UP"/><link_ctn id="nic37" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu37" dst="host_memory4"><link_ctn id="pcie37" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu38" dst="nvswitch4"><link_ctn id="nvlink38" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu38" dst="leaf6"><link_ctn id="pcie38" direction="UP"/><link_ctn id="nic38" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu38" dst="host_memory4"><link_ctn id="pcie38" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu39" dst="nvswitch4"><link_ctn id="nvlink39" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu39" dst="leaf7"><link_ctn id="pcie39" direction="UP"/><link_ctn id="nic39" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu39" dst="host_memory4"><link_ctn id="pcie39" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu40" dst="nvswitch5"><link_ctn id="nvlink40" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu40" dst="leaf0"><link_ctn id="pcie40" direction="UP"/><link_ctn id="nic40" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu40" dst="host_memory5"><link_ctn id="pcie40" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory5" dst="host_nvme5"><link_ctn id="nvme5" direction="DOWN"/><link_ctn id="memory5"/></route>
    <route src="host_memory5" dst="host_cpu5"><link_ctn id="cpu5"/><link_ctn id="memory5"/></route>
    <route src="gpu41" dst="nvswitch5"><link_ctn id="nvlink41" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu41" dst="leaf1"><link_ctn id="pcie41" direction="UP"/><link_ctn id="nic41" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu41" dst="host_memory5"><link_ctn id="pcie41" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu42" dst="nvswitch5"><link_ctn id="nvlink42" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu42" dst="leaf2"><link_ctn id="pcie42" direction="UP"/><link_ctn id="nic42" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu42" dst="host_memory5"><link_ctn id="pcie42" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu43" dst="nvswitch5"><link_ctn id="nvlink43" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu43" dst="leaf3"><link_ctn id="pcie43" direction="UP"/><link_ctn id="nic43" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu43" dst="host_memory5"><link_ctn id="pcie43" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu44" dst="nvswitch5"><link_ctn id="nvlink44" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu44" dst="leaf4"><link_ctn id="pcie44" direction="UP"/><link_ctn id="nic44" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu44" dst="host_memory5"><link_ctn id="pcie44" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu45" dst="nvswitch5"><link_ctn id="nvlink45" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu45" dst="leaf5"><link_ctn id="pcie45" direction="UP"/><link_ctn id="nic45" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu45" dst="host_memory5"><link_ctn id="pcie45" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu46" dst="nvswitch5"><link_ctn id="nvlink46" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu46" dst="leaf6"><link_ctn id="pcie46" direction="UP"/><link_ctn id="nic46" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu46" dst="host_memory5"><link_ctn id="pcie46" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu47" dst="nvswitch5"><link_ctn id="nvlink47" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu47" dst="leaf7"><link_ctn id="pcie47" direction="UP"/><link_ctn id="nic47" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu47" dst="host_memory5"><link_ctn id="pcie47" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu48" dst="nvswitch6"><link_ctn id="nvlink48" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu48" dst="leaf0"><link_ctn id="pcie48" direction="UP"/><link_ctn id="nic48" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu48" dst="host_memory6"><link_ctn id="pcie48" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory6" dst="host_nvme6"><link_ctn id="nvme6" direction="DOWN"/><link_ctn id="memory6"/></route>
    <route src="host_memory6" dst="host_cpu6"><link_ctn id="cpu6"/><link_ctn id="memory6"/></route>
    <route src="gpu49" dst="nvswitch6"><link_ctn id="nvlink49" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu49" dst="leaf1"><link_ctn id="pcie49" direction="UP"/><link_ctn id="nic49" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu49" dst="host_memory6"><link_ctn id="pcie49" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu50" dst="nvswitch6"><link_ctn id="nvlink50" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu50" dst="leaf2"><link_ctn id="pcie50" direction="UP"/><link_ctn id="nic50" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu50" dst="host_memory6"><link_ctn id="pcie50" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu51" dst="nvswitch6"><link_ctn id="nvlink51" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu51" dst="leaf3"><link_ctn id="pcie51" direction="UP"/><link_ctn id="nic51" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu51" dst="host_memory6"><link_ctn id="pcie51" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu52" dst="nvswitch6"><link_ctn id="nvlink52" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu52" dst="leaf4"><link_ctn id="pcie52" direction="UP"/><link_ctn id="nic52" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu52" dst="host_memory6"><link_ctn id="pcie52" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu53" dst="nvswitch6"><link_ctn id="nvlink53" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu53" dst="leaf5"><link_ctn id="pcie53" direction="UP"/><link_ctn id="nic53" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu53" dst="host_memory6"><link_ctn id="pcie53" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu54" dst="nvswitch6"><link_ctn id="nvlink54" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu54" dst="leaf6"><link_ctn id="pcie54" direction="UP"/><link_ctn id="nic54" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu54" dst="host_memory6"><link_ctn id="pcie54" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu55" dst="nvswitch6"><link_ctn id="nvlink55" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu55" dst="leaf7"><link_ctn id="pcie55" direction="UP"/><link_ctn id="nic55" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu55" dst="host_memory6"><link_ctn id="pcie55" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu56" dst="nvswitch7"><link_ctn id="nvlink56" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu56" dst="leaf0"><link_ctn id="pcie56" direction="UP"/><link_ctn id="nic56" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu56" dst="host_memory7"><link_ctn id="pcie56" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory7" dst="host_nvme7"><link_ctn id="nvme7" direction="DOWN"/><link_ctn id="memory7"/></route>
    <route src="host_memory7" dst="host_cpu7"><link_ctn id="cpu7"/><link_ctn id="memory7"/></route>
    <route src="gpu57" dst="nvswitch7"><link_ctn id="nvlink57" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu57" dst="leaf1"><link_ctn id="pcie57" direction="UP"/><link_ctn id="nic57" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu57" dst="host_memory7"><link_ctn id="pcie57" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu58" dst="nvswitch7"><link_ctn id="nvlink58" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu58" dst="leaf2"><link_ctn id="pcie58" direction="UP"/><link_ctn id="nic58" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu58" dst="host_memory7"><link_ctn id="pcie58" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu59" dst="nvswitch7"><link_ctn id="nvlink59" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu59" dst="leaf3"><link_ctn id="pcie59" direction="UP"/><link_ctn id="nic59" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu59" dst="host_memory7"><link_ctn id="pcie59" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu60" dst="nvswitch7"><link_ctn id="nvlink60" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu60" dst="leaf4"><link_ctn id="pcie60" direction="UP"/><link_ctn id="nic60" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu60" dst="host_memory7"><link_ctn id="pcie60" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu61" dst="nvswitch7"><link_ctn id="nvlink61" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu61" dst="leaf5"><link_ctn id="pcie61" direction="UP"/><link_ctn id="nic61" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu61" dst="host_memory7"><link_ctn id="pcie61" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu62" dst="nvswitch7"><link_ctn id="nvlink62" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu62" dst="leaf6"><link_ctn id="pcie62" direction="UP"/><link_ctn id="nic62" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu62" dst="host_memory7"><link_ctn id="pcie62" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu63" dst="nvswitch7"><link_ctn id="nvlink63" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu63" dst="leaf7"><link_ctn id="pcie63" direction="UP"/><link_ctn id="nic63" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu63" dst="host_memory7"><link_ctn id="pcie63" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu64" dst="nvswitch8"><link_ctn id="nvlink64" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu64" dst="leaf0"><link_ctn id="pcie64" direction="UP"/><link_ctn id="nic64" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu64" dst="host_memory8"><link_ctn id="pcie64" direction="UP"/><link_ctn id="memory8"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory8" dst="host_nvme8"><link_ctn id="nvme8" direction="DOWN"/><link_ctn id="memory8"/></route>
    <route src="host_memory8" dst="host_cpu8"><link_ctn id="cpu8"/><link_ctn id="memory8"/></route>
    <route src="gpu65" dst="nvswitch8"><link_ctn id="nvlink65" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu65" dst="leaf1"><link_ctn id="pcie65" direction="UP"/><link_ctn id="nic65" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu65" dst="host_memory8"><link_ctn id="pcie65" direction="UP"/><link_ctn id="memory8"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu66" dst="nvswitch8"><link_ctn id="nvlink66" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu66" dst="leaf2"><link_ctn id="pcie66" direction="UP"/><link_ctn id="nic66" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu66" dst="host_memory8"><link_ctn id="pcie66" direction="UP"/><link_ctn id="memory8"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu67" dst="nvswitch8"><link_ctn id="nvlink67" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu67" dst="leaf3"><link_ctn id="pcie67" direction="UP"/><link_ctn id="nic67" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu67" dst="host_memory8"><link_ctn id="pcie67" direction="UP"/><link_ctn id="memory8"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu68" dst="nvswitch8"><link_ctn id="nvlink68" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu68" dst="leaf4"><link_ctn id="pcie68" direction="UP"/><link_ctn id="nic68" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu68" dst="host_memory8"><link_ctn id="pcie68" direction="UP"/><link_ctn id="memory8"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu69" dst="nvswitch8"><link_ctn id="nvlink69" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu69" dst="leaf5"><link_ctn id="pcie69" direction="UP"/><link_ctn id="nic69" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu69" dst="host_memory8"><link_ctn id="pcie69" direction="UP"/><link_ctn id="memory8"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu70" dst="nvswitch8"><link_ctn id="nvlink70" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu70" dst="leaf6"><link_ctn id="pcie70" direction="UP"/><link_ctn id="nic70" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu70" dst="host_memory8"><link_ctn id="pcie70" direction="UP"/><link_ctn id="memory8"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu71" dst="nvswitch8"><link_ctn id="nvlink71" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu71" dst="leaf7"><link_ctn id="pcie71" direction="UP"/><link_ctn id="nic71" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu71" dst="host_memory8"><link_ctn id="pcie71" direction="UP"/><link_ctn id="memory8"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu72" dst="nvswitch9"><link_ctn id="nvlink72" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu72" dst="leaf0"><link_ctn id="pcie72" direction="UP"/><link_ctn id="nic72" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu72" dst="host_memory9"><link_ctn id="pcie72" direction="UP"/><link_ctn id="memory9"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory9" dst="host_nvme9"><link_ctn id="nvme9" direction="DOWN"/><link_ctn id="memory9"/></route>
    <route src="host_memory9" dst="host_cpu9"><link_ctn id="cpu9"/><link_ctn id="memory9"/></route>
    <route src="gpu73" dst="nvswitch9"><link_ctn id="nvlink73" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu73" dst="leaf1"><link_ctn id="pcie73" direction="UP"/><link_ctn id="nic73" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu73" dst="host_memory9"><link_ctn id="pcie73" direction="UP"/><link_ctn id="memory9"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu74" dst="nvswitch9"><link_ctn id="nvlink74" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu74" dst="leaf2"><link_ctn id="pcie74" direction="UP"/><link_ctn id="nic74" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu74" dst="host_memory9"><link_ctn id="pcie74" direction="UP"/><link_ctn id="memory9"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu75" dst="nvswitch9"><link_ctn id="nvlink75" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu75" dst="leaf3"><link_ctn id="pcie75" direction="UP"/><link_ctn id="nic75" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu75" dst="host_memory9"><link_ctn id="pcie75" direction="UP"/><link_ctn id="memory9"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu76" dst="nvswitch9"><link_ctn id="nvlink76" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu76" dst="leaf4"><link_ctn id="pcie76" direction="UP"/><link_ctn id="nic76" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu76" dst="host_memory9"><link_ctn id="pcie76" direction="UP"/><link_ctn id="memory9"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu77" dst="nvswitch9"><link_ctn id="nvlink77" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu77" dst="leaf5"><link_ctn id="pcie77" direction="UP"/><link_ctn id="nic77" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu77" dst="host_memory9"><link_ctn id="pcie77" direction="UP"/><link_ctn id="memory9"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu78" dst="nvswitch9"><link_ctn id="nvlink78" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu78" dst="leaf6"><link_ctn id="pcie78" direction="UP"/><link_ctn id="nic78" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu78" dst="host_memory9"><link_ctn id="pcie78" direction="UP"/><link_ctn id="memory9"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu79" dst="nvswitch9"><link_ctn id="nvlink79" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu79" dst="leaf7"><link_ctn id="pcie79" direction="UP"/><link_ctn id="nic79" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu79" dst="host_memory9"><link_ctn id="pcie79" direction="UP"/><link_ctn id="memory9"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu80" dst="nvswitch10"><link_ctn id="nvlink80" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu80" dst="leaf0"><link_ctn id="pcie80" direction="UP"/><link_ctn id="nic80" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu80" dst="host_memory10"><link_ctn id="pcie80" direction="UP"/><link_ctn id="memory10"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory10" dst="host_nvme10"><link_ctn id="nvme10" direction="DOWN"/><link_ctn id="memory10"/></route>
    <route src="host_memory10" dst="host_cpu10"><link_ctn id="cpu10"/><link_ctn id="memory10"/></route>
    <route src="gpu81" dst="nvswitch10"><link_ctn id="nvlink81" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu81" dst="leaf1"><link_ctn id="pcie81" direction="UP"/><link_ctn id="nic81" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu81" dst="host_memory10"><link_ctn id="pcie81" direction="UP"/><link_ctn id="memory10"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu82" dst="nvswitch10"><link_ctn id="nvlink82" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu82" dst="leaf2"><link_ctn id="pcie82" direction="UP"/><link_ctn id="nic82" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu82" dst="host_memory10"><link_ctn id="pcie82" direction="UP"/><link_ctn id="memory10"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu83" dst="nvswitch10"><link_ctn id="nvlink83" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu83" dst="leaf3"><link_ctn id="pcie83" direction="UP"/><link_ctn id="nic83" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu83" dst="host_memory10"><link_ctn id="pcie83" direction="UP"/><link_ctn id="memory10"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu84" dst="nvswitch10"><link_ctn id="nvlink84" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu84" dst="leaf4"><link_ctn id="pcie84" direction="UP"/><link_ctn id="nic84" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu84" dst="host_memory10"><link_ctn id="pcie84" direction="UP"/><link_ctn id="memory10"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu85" dst="nvswitch10"><link_ctn id="nvlink85" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu85" dst="leaf5"><link_ctn id="pcie85" direction="UP"/><link_ctn id="nic85" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu85" dst="host_memory10"><link_ctn id="pcie85" direction="UP"/><link_ctn id="memory10"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu86" dst="nvswitch10"><link_ctn id="nvlink86" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu86" dst="leaf6"><link_ctn id="pcie86" direction="UP"/><link_ctn id="nic86" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu86" dst="host_memory10"><link_ctn id="pcie86" direction="UP"/><link_ctn id="memory10"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu87" dst="nvswitch10"><link_ctn id="nvlink87" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu87" dst="leaf7"><link_ctn id="pcie87" direction="UP"/><link_ctn id="nic87" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu87" dst="host_memory10"><link_ctn id="pcie87" direction="UP"/><link_ctn id="memory10"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu88" dst="nvswitch11"><link_ctn id="nvlink88" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu88" dst="leaf0"><link_ctn id="pcie88" direction="UP"/><link_ctn id="nic88" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu88" dst="host_memory11"><link_ctn id="pcie88" direction="UP"/><link_ctn id="memory11"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory11" dst="host_nvme11"><link_ctn id="nvme11" direction="DOWN"/><link_ctn id="memory11"/></route>
    <route src="host_memory11" dst="host_cpu11"><link_ctn id="cpu11"/><link_ctn id="memory11"/></route>
    <route src="gpu89" dst="nvswitch11"><link_ctn id="nvlink89" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu89" dst="leaf1"><link_ctn id="pcie89" direction="UP"/><link_ctn id="nic89" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu89" dst="host_memory11"><link_ctn id="pcie89" direction="UP"/><link_ctn id="memory11"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu90" dst="nvswitch11"><link_ctn id="nvlink90" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu90" dst="leaf2"><link_ctn id="pcie90" direction="UP"/><link_ctn id="nic90" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu90" dst="host_memory11"><link_ctn id="pcie90" direction="UP"/><link_ctn id="memory11"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu91" dst="nvswitch11"><link_ctn id="nvlink91" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu91" dst="leaf3"><link_ctn id="pcie91" direction="UP"/><link_ctn id="nic91" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu91" dst="host_memory11"><link_ctn id="pcie91" direction="UP"/><link_ctn id="memory11"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu92" dst="nvswitch11"><link_ctn id="nvlink92" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu92" dst="leaf4"><link_ctn id="pcie92" direction="UP"/><link_ctn id="nic92" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu92" dst="host_memory11"><link_ctn id="pcie92" direction="UP"/><link_ctn id="memory11"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu93" dst="nvswitch11"><link_ctn id="nvlink93" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu93" dst="leaf5"><link_ctn id="pcie93" direction="UP"/><link_ctn id="nic93" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu93" dst="host_memory11"><link_ctn id="pcie93" direction="UP"/><link_ctn id="memory11"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu94" dst="nvswitch11"><link_ctn id="nvlink94" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu94" dst="leaf6"><link_ctn id="pcie94" direction="UP"/><link_ctn id="nic94" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu94" dst="host_memory11"><link_ctn id="pcie94" direction="UP"/><link_ctn id="memory11"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu95" dst="nvswitch11"><link_ctn id="nvlink95" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu95" dst="leaf7"><link_ctn id="pcie95" direction="UP"/><link_ctn id="nic95" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu95" dst="host_memory11"><link_ctn id="pcie95" direction="UP"/><link_ctn id="memory11"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu96" dst="nvswitch12"><link_ctn id="nvlink96" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu96" dst="leaf0"><link_ctn id="pcie96" direction="UP"/><link_ctn id="nic96" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu96" dst="host_memory12"><link_ctn id="pcie96" direction="UP"/><link_ctn id="memory12"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory12" dst="host_nvme12"><link_ctn id="nvme12" direction="DOWN"/><link_ctn id="memory12"/></route>
    <route src="host_memory12" dst="host_cpu12"><link_ctn id="cpu12"/><link_ctn id="memory12"/></route>
    <route src="gpu97" dst="nvswitch12"><link_ctn id="nvlink97" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu97" dst="leaf1"><link_ctn id="pcie97" direction="UP"/><link_ctn id="nic97" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu97" dst="host_memory12"><link_ctn id="pcie97" direction="UP"/><link_ctn id="memory12"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu98" dst="nvswitch12"><link_ctn id="nvlink98" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu98" dst="leaf2"><link_ctn id="pcie98" direction="UP"/><link_ctn id="nic98" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu98" dst="host_memory12"><link_ctn id="pcie98" direction="UP"/><link_ctn id="memory12"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu99" dst="nvswitch12"><link_ctn id="nvlink99" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu99" dst="leaf3"><link_ctn id="pcie99" direction="UP"/><link_ctn id="nic99" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu99" dst="host_memory12"><link_ctn id="pcie99" direction="UP"/><link_ctn id="memory12"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu100" dst="nvswitch12"><link_ctn id="nvlink100" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu100" dst="leaf4"><link_ctn id="pcie100" direction="UP"/><link_ctn id="nic100" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu100" dst="host_memory12"><link_ctn id="pcie100" direction="UP"/><link_ctn id="memory12"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu101" dst="nvswitch12"><link_ctn id="nvlink101" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu101" dst="leaf5"><link_ctn id="pcie101" direction="UP"/><link_ctn id="nic101" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu101" dst="host_memory12"><link_ctn id="pcie101" direction="UP"/><link_ctn id="memory12"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu102" dst="nvswitch12"><link_ctn id="nvlink102" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu102" dst="leaf6"><link_ctn id="pcie102" direction="UP"/><link_ctn id="nic102" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu102" dst="host_memory12"><link_ctn id="pcie102" direction="UP"/><link_ctn id="memory12"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu103" dst="nvswitch12"><link_ctn id="nvlink103" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu103" dst="leaf7"><link_ctn id="pcie103" direction="UP"/><link_ctn id="nic103" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu103" dst="host_memory12"><link_ctn id="pcie103" direction="UP"/><link_ctn id="memory12"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu104" dst="nvswitch13"><link_ctn id="nvlink104" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu104" dst="leaf0"><link_ctn id="pcie104" direction="UP"/><link_ctn id="nic104" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu104" dst="host_memory13"><link_ctn id="pcie104" direction="UP"/><link_ctn id="memory13"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory13" dst="host_nvme13"><link_ctn id="nvme13" direction="DOWN"/><link_ctn id="memory13"/></route>
    <route src="host_memory13" dst="host_cpu13"><link_ctn id="cpu13"/><link_ctn id="memory13"/></route>
    <route src="gpu105" dst="nvswitch13"><link_ctn id="nvlink105" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu105" dst="leaf1"><link_ctn id="pcie105" direction="UP"/><link_ctn id="nic105" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu105" dst="host_memory13"><link_ctn id="pcie105" direction="UP"/><link_ctn id="memory13"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu106" dst="nvswitch13"><link_ctn id="nvlink106" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu106" dst="leaf2"><link_ctn id="pcie106" direction="UP"/><link_ctn id="nic106" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu106" dst="host_memory13"><link_ctn id="pcie106" direction="UP"/><link_ctn id="memory13"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu107" dst="nvswitch13"><link_ctn id="nvlink107" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu107" dst="leaf3"><link_ctn id="pcie107" direction="UP"/><link_ctn id="nic107" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu107" dst="host_memory13"><link_ctn id="pcie107" direction="UP"/><link_ctn id="memory13"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu108" dst="nvswitch13"><link_ctn id="nvlink108" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu108" dst="leaf4"><link_ctn id="pcie108" direction="UP"/><link_ctn id="nic108" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu108" dst="host_memory13"><link_ctn id="pcie108" direction="UP"/><link_ctn id="memory13"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu109" dst="nvswitch13"><link_ctn id="nvlink109" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu109" dst="leaf5"><link_ctn id="pcie109" direction="UP"/><link_ctn id="nic109" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu109" dst="host_memory13"><link_ctn id="pcie109" direction="UP"/><link_ctn id="memory13"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu110" dst="nvswitch13"><link_ctn id="nvlink110" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu110" dst="leaf6"><link_ctn id="pcie110" direction="UP"/><link_ctn id="nic110" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu110" dst="host_memory13"><link_ctn id="pcie110" direction="UP"/><link_ctn id="memory13"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu111" dst="nvswitch13"><link_ctn id="nvlink111" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu111" dst="leaf7"><link_ctn id="pcie111" direction="UP"/><link_ctn id="nic111" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu111" dst="host_memory13"><link_ctn id="pcie111" direction="UP"/><link_ctn id="memory13"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu112" dst="nvswitch14"><link_ctn id="nvlink112" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu112" dst="leaf0"><link_ctn id="pcie112" direction="UP"/><link_ctn id="nic112" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu112" dst="host_memory14"><link_ctn id="pcie112" direction="UP"/><link_ctn id="memory14"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory14" dst="host_nvme14"><link_ctn id="nvme14" direction="DOWN"/><link_ctn id="memory14"/></route>
    <route src="host_memory14" dst="host_cpu14"><link_ctn id="cpu14"/><link_ctn id="memory14"/></route>
    <route src="gpu113" dst="nvswitch14"><link_ctn id="nvlink113" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu113" dst="leaf1"><link_ctn id="pcie113" direction="UP"/><link_ctn id="nic113" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu113" dst="host_memory14"><link_ctn id="pcie113" direction="UP"/><link_ctn id="memory14"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu114" dst="nvswitch14"><link_ctn id="nvlink114" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu114" dst="leaf2"><link_ctn id="pcie114" direction="UP"/><link_ctn id="nic114" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu114" dst="host_memory14"><link_ctn id="pcie114" direction="UP"/><link_ctn id="memory14"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu115" dst="nvswitch14"><link_ctn id="nvlink115" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu115" dst="leaf3"><link_ctn id="pcie115" direction="UP"/><link_ctn id="nic115" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu115" dst="host_memory14"><link_ctn id="pcie115" direction="UP"/><link_ctn id="memory14"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu116" dst="nvswitch14"><link_ctn id="nvlink116" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu116" dst="leaf4"><link_ctn id="pcie116" direction="UP"/><link_ctn id="nic116" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu116" dst="host_memory14"><link_ctn id="pcie116" direction="UP"/><link_ctn id="memory14"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu117" dst="nvswitch14"><link_ctn id="nvlink117" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu117" dst="leaf5"><link_ctn id="pcie117" direction="UP"/><link_ctn id="nic117" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu117" dst="host_memory14"><link_ctn id="pcie117" direction="UP"/><link_ctn id="memory14"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu118" dst="nvswitch14"><link_ctn id="nvlink118" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu118" dst="leaf6"><link_ctn id="pcie118" direction="UP"/><link_ctn id="nic118" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu118" dst="host_memory14"><link_ctn id="pcie118" direction="UP"/><link_ctn id="memory14"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu119" dst="nvswitch14"><link_ctn id="nvlink119" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu119" dst="leaf7"><link_ctn id="pcie119" direction="UP"/><link_ctn id="nic119" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu119" dst="host_memory14"><link_ctn id="pcie119" direction="UP"/><link_ctn id="memory14"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu120" dst="nvswitch15"><link_ctn id="nvlink120" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu120" dst="leaf0"><link_ctn id="pcie120" direction="UP"/><link_ctn id="nic120" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu120" dst="host_memory15"><link_ctn id="pcie120" direction="UP"/><link_ctn id="memory15"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory15" dst="host_nvme15"><link_ctn id="nvme15" direction="DOWN"/><link_ctn id="memory15"/></route>
    <route src="host_memory15" dst="host_cpu15"><link_ctn id="cpu15"/><link_ctn id="memory15"/></route>
    <route src="gpu121" dst="nvswitch15"><link_ctn id="nvlink121" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu121" dst="leaf1"><link_ctn id="pcie121" direction="UP"/><link_ctn id="nic121" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu121" dst="host_memory15"><link_ctn id="pcie121" direction="UP"/><link_ctn id="memory15"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu122" dst="nvswitch15"><link_ctn id="nvlink122" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu122" dst="leaf2"><link_ctn id="pcie122" direction="UP"/><link_ctn id="nic122" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu122" dst="host_memory15"><link_ctn id="pcie122" direction="UP"/><link_ctn id="memory15"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu123" dst="nvswitch15"><link_ctn id="nvlink123" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu123" dst="leaf3"><link_ctn id="pcie123" direction="UP"/><link_ctn id="nic123" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu123" dst="host_memory15"><link_ctn id="pcie123" direction="UP"/><link_ctn id="memory15"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu124" dst="nvswitch15"><link_ctn id="nvlink124" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu124" dst="leaf4"><link_ctn id="pcie124" direction="UP"/><link_ctn id="nic124" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu124" dst="host_memory15"><link_ctn id="pcie124" direction="UP"/><link_ctn id="memory15"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu125" dst="nvswitch15"><link_ctn id="nvlink125" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu125" dst="leaf5"><link_ctn id="pcie125" direction="UP"/><link_ctn id="nic125" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu125" dst="host_memory15"><link_ctn id="pcie125" direction="UP"/><link_ctn id="memory15"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu126" dst="nvswitch15"><link_ctn id="nvlink126" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu126" dst="leaf6"><link_ctn id="pcie126" direction="UP"/><link_ctn id="nic126" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu126" dst="host_memory15"><link_ctn id="pcie126" direction="UP"/><link_ctn id="memory15"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu127" dst="nvswitch15"><link_ctn id="nvlink127" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu127" dst="leaf7"><link_ctn id="pcie127" direction="UP"/><link_ctn id="nic127" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu127" dst="host_memory15"><link_ctn id="pcie127" direction="UP"/><link_ctn id="memory15"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu128" dst="nvswitch16"><link_ctn id="nvlink128" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu128" dst="leaf0"><link_ctn id="pcie128" direction="UP"/><link_ctn id="nic128" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu128" dst="host_memory16"><link_ctn id="pcie128" direction="UP"/><link_ctn id="memory16"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory16" dst="host_nvme16"><link_ctn id="nvme16" direction="DOWN"/><link_ctn id="memory16"/></route>
    <route src="host_memory16" dst="host_cpu16"><link_ctn id="cpu16"/><link_ctn id="memory16"/></route>
    <route src="gpu129" dst="nvswitch16"><link_ctn id="nvlink129" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu129" dst="leaf1"><link_ctn id="pcie129" direction="UP"/><link_ctn id="nic129" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu129" dst="host_memory16"><link_ctn id="pcie129" direction="UP"/><link_ctn id="memory16"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu130" dst="nvswitch16"><link_ctn id="nvlink130" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu130" dst="leaf2"><link_ctn id="pcie130" direction="UP"/><link_ctn id="nic130" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu130" dst="host_memory16"><link_ctn id="pcie130" direction="UP"/><link_ctn id="memory16"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu131" dst="nvswitch16"><link_ctn id="nvlink131" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu131" dst="leaf3"><link_ctn id="pcie131" direction="UP"/><link_ctn id="nic131" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu131" dst="host_memory16"><link_ctn id="pcie131" direction="UP"/><link_ctn id="memory16"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu132" dst="nvswitch16"><link_ctn id="nvlink132" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu132" dst="leaf4"><link_ctn id="pcie132" direction="UP"/><link_ctn id="nic132" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu132" dst="host_memory16"><link_ctn id="pcie132" direction="UP"/><link_ctn id="memory16"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu133" dst="nvswitch16"><link_ctn id="nvlink133" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu133" dst="leaf5"><link_ctn id="pcie133" direction="UP"/><link_ctn id="nic133" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu133" dst="host_memory16"><link_ctn id="pcie133" direction="UP"/><link_ctn id="memory16"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu134" dst="nvswitch16"><link_ctn id="nvlink134" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu134" dst="leaf6"><link_ctn id="pcie134" direction="UP"/><link_ctn id="nic134" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu134" dst="host_memory16"><link_ctn id="pcie134" direction="UP"/><link_ctn id="memory16"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu135" dst="nvswitch16"><link_ctn id="nvlink135" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu135" dst="leaf7"><link_ctn id="pcie135" direction="UP"/><link_ctn id="nic135" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu135" dst="host_memory16"><link_ctn id="pcie135" direction="UP"/><link_ctn id="memory16"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu136" dst="nvswitch17"><link_ctn id="nvlink136" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu136" dst="leaf0"><link_ctn id="pcie136" direction="UP"/><link_ctn id="nic136" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu136" dst="host_memory17"><link_ctn id="pcie136" direction="UP"/><link_ctn id="memory17"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory17" dst="host_nvme17"><link_ctn id="nvme17" direction="DOWN"/><link_ctn id="memory17"/></route>
    <route src="host_memory17" dst="host_cpu17"><link_ctn id="cpu17"/><link_ctn id="memory17"/></route>
    <route src="gpu137" dst="nvswitch17"><link_ctn id="nvlink137" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu137" dst="leaf1"><link_ctn id="pcie137" direction="UP"/><link_ctn id="nic137" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu137" dst="host_memory17"><link_ctn id="pcie137" direction="UP"/><link_ctn id="memory17"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu138" dst="nvswitch17"><link_ctn id="nvlink138" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu138" dst="leaf2"><link_ctn id="pcie138" direction="UP"/><link_ctn id="nic138" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu138" dst="host_memory17"><link_ctn id="pcie138" direction="UP"/><link_ctn id="memory17"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu139" dst="nvswitch17"><link_ctn id="nvlink139" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu139" dst="leaf3"><link_ctn id="pcie139" direction="UP"/><link_ctn id="nic139" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu139" dst="host_memory17"><link_ctn id="pcie139" direction="UP"/><link_ctn id="memory17"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu140" dst="nvswitch17"><link_ctn id="nvlink140" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu140" dst="leaf4"><link_ctn id="pcie140" direction="UP"/><link_ctn id="nic140" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu140" dst="host_memory17"><link_ctn id="pcie140" direction="UP"/><link_ctn id="memory17"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu141" dst="nvswitch17"><link_ctn id="nvlink141" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu141" dst="leaf5"><link_ctn id="pcie141" direction="UP"/><link_ctn id="nic141" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu141" dst="host_memory17"><link_ctn id="pcie141" direction="UP"/><link_ctn id="memory17"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu142" dst="nvswitch17"><link_ctn id="nvlink142" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu142" dst="leaf6"><link_ctn id="pcie142" direction="UP"/><link_ctn id="nic142" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu142" dst="host_memory17"><link_ctn id="pcie142" direction="UP"/><link_ctn id="memory17"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu143" dst="nvswitch17"><link_ctn id="nvlink143" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu143" dst="leaf7"><link_ctn id="pcie143" direction="UP"/><link_ctn id="nic143" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu143" dst="host_memory17"><link_ctn id="pcie143" direction="UP"/><link_ctn id="memory17"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu144" dst="nvswitch18"><link_ctn id="nvlink144" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu144" dst="leaf0"><link_ctn id="pcie144" direction="UP"/><link_ctn id="nic144" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu144" dst="host_memory18"><link_ctn id="pcie144" direction="UP"/><link_ctn id="memory18"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory18" dst="host_nvme18"><link_ctn id="nvme18" direction="DOWN"/><link_ctn id="memory18"/></route>
    <route src="host_memory18" dst="host_cpu18"><link_ctn id="cpu18"/><link_ctn id="memory18"/></route>
    <route src="gpu145" dst="nvswitch18"><link_ctn id="nvlink145" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu145" dst="leaf1"><link_ctn id="pcie145" direction="UP"/><link_ctn id="nic145" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu145" dst="host_memory18"><link_ctn id="pcie145" direction="UP"/><link_ctn id="memory18"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu146" dst="nvswitch18"><link_ctn id="nvlink146" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu146" dst="leaf2"><link_ctn id="pcie146" direction="UP"/><link_ctn id="nic146" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu146" dst="host_memory18"><link_ctn id="pcie146" direction="UP"/><link_ctn id="memory18"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu147" dst="nvswitch18"><link_ctn id="nvlink147" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu147" dst="leaf3"><link_ctn id="pcie147" direction="UP"/><link_ctn id="nic147" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu147" dst="host_memory18"><link_ctn id="pcie147" direction="UP"/><link_ctn id="memory18"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu148" dst="nvswitch18"><link_ctn id="nvlink148" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu148" dst="leaf4"><link_ctn id="pcie148" direction="UP"/><link_ctn id="nic148" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu148" dst="host_memory18"><link_ctn id="pcie148" direction="UP"/><link_ctn id="memory18"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu149" dst="nvswitch18"><link_ctn id="nvlink149" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu149" dst="leaf5"><link_ctn id="pcie149" direction="UP"/><link_ctn id="nic149" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu149" dst="host_memory18"><link_ctn id="pcie149" direction="UP"/><link_ctn id="memory18"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu150" dst="nvswitch18"><link_ctn id="nvlink150" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu150" dst="leaf6"><link_ctn id="pcie150" direction="UP"/><link_ctn id="nic150" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu150" dst="host_memory18"><link_ctn id="pcie150" direction="UP"/><link_ctn id="memory18"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu151" dst="nvswitch18"><link_ctn id="nvlink151" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu151" dst="leaf7"><link_ctn id="pcie151" direction="UP"/><link_ctn id="nic151" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu151" dst="host_memory18"><link_ctn id="pcie151" direction="UP"/><link_ctn id="memory18"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu152" dst="nvswitch19"><link_ctn id="nvlink152" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu152" dst="leaf0"><link_ctn id="pcie152" direction="UP"/><link_ctn id="nic152" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu152" dst="host_memory19"><link_ctn id="pcie152" direction="UP"/><link_ctn id="memory19"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory19" dst="host_nvme19"><link_ctn id="nvme19" direction="DOWN"/><link_ctn id="memory19"/></route>
    <route src="host_memory19" dst="host_cpu19"><link_ctn id="cpu19"/><link_ctn id="memory19"/></route>
    <route src="gpu153" dst="nvswitch19"><link_ctn id="nvlink153" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu153" dst="leaf1"><link_ctn id="pcie153" direction="UP"/><link_ctn id="nic153" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu153" dst="host_memory19"><link_ctn id="pcie153" direction="UP"/><link_ctn id="memory19"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu154" dst="nvswitch19"><link_ctn id="nvlink154" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu154" dst="leaf2"><link_ctn id="pcie154" direction="UP"/><link_ctn id="nic154" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu154" dst="host_memory19"><link_ctn id="pcie154" direction="UP"/><link_ctn id="memory19"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu155" dst="nvswitch19"><link_ctn id="nvlink155" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu155" dst="leaf3"><link_ctn id="pcie155" direction="UP"/><link_ctn id="nic155" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu155" dst="host_memory19"><link_ctn id="pcie155" direction="UP"/><link_ctn id="memory19"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu156" dst="nvswitch19"><link_ctn id="nvlink156" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu156" dst="leaf4"><link_ctn id="pcie156" direction="UP"/><link_ctn id="nic156" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu156" dst="host_memory19"><link_ctn id="pcie156" direction="UP"/><link_ctn id="memory19"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu157" dst="nvswitch19"><link_ctn id="nvlink157" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu157" dst="leaf5"><link_ctn id="pcie157" direction="UP"/><link_ctn id="nic157" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu157" dst="host_memory19"><link_ctn id="pcie157" direction="UP"/><link_ctn id="memory19"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu158" dst="nvswitch19"><link_ctn id="nvlink158" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu158" dst="leaf6"><link_ctn id="pcie158" direction="UP"/><link_ctn id="nic158" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu158" dst="host_memory19"><link_ctn id="pcie158" direction="UP"/><link_ctn id="memory19"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu159" dst="nvswitch19"><link_ctn id="nvlink159" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu159" dst="leaf7"><link_ctn id="pcie159" direction="UP"/><link_ctn id="nic159" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu159" dst="host_memory19"><link_ctn id="pcie159" direction="UP"/><link_ctn id="memory19"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu160" dst="nvswitch20"><link_ctn id="nvlink160" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu160" dst="leaf0"><link_ctn id="pcie160" direction="UP"/><link_ctn id="nic160" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu160" dst="host_memory20"><link_ctn id="pcie160" direction="UP"/><link_ctn id="memory20"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory20" dst="host_nvme20"><link_ctn id="nvme20" direction="DOWN"/><link_ctn id="memory20"/></route>
    <route src="host_memory20" dst="host_cpu20"><link_ctn id="cpu20"/><link_ctn id="memory20"/></route>
    <route src="gpu161" dst="nvswitch20"><link_ctn id="nvlink161" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu161" dst="leaf1"><link_ctn id="pcie161" direction="UP"/><link_ctn id="nic161" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu161" dst="host_memory20"><link_ctn id="pcie161" direction="UP"/><link_ctn id="memory20"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu162" dst="nvswitch20"><link_ctn id="nvlink162" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu162" dst="leaf2"><link_ctn id="pcie162" direction="UP"/><link_ctn id="nic162" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu162" dst="host_memory20"><link_ctn id="pcie162" direction="UP"/><link_ctn id="memory20"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu163" dst="nvswitch20"><link_ctn id="nvlink163" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu163" dst="leaf3"><link_ctn id="pcie163" direction="UP"/><link_ctn id="nic163" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu163" dst="host_memory20"><link_ctn id="pcie163" direction="UP"/><link_ctn id="memory20"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu164" dst="nvswitch20"><link_ctn id="nvlink164" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu164" dst="leaf4"><link_ctn id="pcie164" direction="UP"/><link_ctn id="nic164" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu164" dst="host_memory20"><link_ctn id="pcie164" direction="UP"/><link_ctn id="memory20"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu165" dst="nvswitch20"><link_ctn id="nvlink165" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu165" dst="leaf5"><link_ctn id="pcie165" direction="UP"/><link_ctn id="nic165" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu165" dst="host_memory20"><link_ctn id="pcie165" direction="UP"/><link_ctn id="memory20"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu166" dst="nvswitch20"><link_ctn id="nvlink166" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu166" dst="leaf6"><link_ctn id="pcie166" direction="UP"/><link_ctn id="nic166" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu166" dst="host_memory20"><link_ctn id="pcie166" direction="UP"/><link_ctn id="memory20"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu167" dst="nvswitch20"><link_ctn id="nvlink167" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu167" dst="leaf7"><link_ctn id="pcie167" direction="UP"/><link_ctn id="nic167" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu167" dst="host_memory20"><link_ctn id="pcie167" direction="UP"/><link_ctn id="memory20"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu168" dst="nvswitch21"><link_ctn id="nvlink168" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu168" dst="leaf0"><link_ctn id="pcie168" direction="UP"/><link_ctn id="nic168" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu168" dst="host_memory21"><link_ctn id="pcie168" direction="UP"/><link_ctn id="memory21"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory21" dst="host_nvme21"><link_ctn id="nvme21" direction="DOWN"/><link_ctn id="memory21"/></route>
    <route src="host_memory21" dst="host_cpu21"><link_ctn id="cpu21"/><link_ctn id="memory21"/></route>
    <route src="gpu169" dst="nvswitch21"><link_ctn id="nvlink169" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu169" dst="leaf1"><link_ctn id="pcie169" direction="UP"/><link_ctn id="nic169" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu169" dst="host_memory21"><link_ctn id="pcie169" direction="UP"/><link_ctn id="memory21"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu170" dst="nvswitch21"><link_ctn id="nvlink170" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu170" dst="leaf2"><link_ctn id="pcie170" direction="UP"/><link_ctn id="nic170" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu170" dst="host_memory21"><link_ctn id="pcie170" direction="UP"/><link_ctn id="memory21"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu171" dst="nvswitch21"><link_ctn id="nvlink171" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu171" dst="leaf3"><link_ctn id="pcie171" direction="UP"/><link_ctn id="nic171" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu171" dst="host_memory21"><link_ctn id="pcie171" direction="UP"/><link_ctn id="memory21"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu172" dst="nvswitch21"><link_ctn id="nvlink172" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu172" dst="leaf4"><link_ctn id="pcie172" direction="UP"/><link_ctn id="nic172" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu172" dst="host_memory21"><link_ctn id="pcie172" direction="UP"/><link_ctn id="memory21"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu173" dst="nvswitch21"><link_ctn id="nvlink173" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu173" dst="leaf5"><link_ctn id="pcie173" direction="UP"/><link_ctn id="nic173" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu173" dst="host_memory21"><link_ctn id="pcie173" direction="UP"/><link_ctn id="memory21"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu174" dst="nvswitch21"><link_ctn id="nvlink174" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu174" dst="leaf6"><link_ctn id="pcie174" direction="UP"/><link_ctn id="nic174" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu174" dst="host_memory21"><link_ctn id="pcie174" direction="UP"/><link_ctn id="memory21"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu175" dst="nvswitch21"><link_ctn id="nvlink175" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu175" dst="leaf7"><link_ctn id="pcie175" direction="UP"/><link_ctn id="nic175" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu175" dst="host_memory21"><link_ctn id="pcie175" direction="UP"/><link_ctn id="memory21"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu176" dst="nvswitch22"><link_ctn id="nvlink176" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu176" dst="leaf0"><link_ctn id="pcie176" direction="UP"/><link_ctn id="nic176" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu176" dst="host_memory22"><link_ctn id="pcie176" direction="UP"/><link_ctn id="memory22"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory22" dst="host_nvme22"><link_ctn id="nvme22" direction="DOWN"/><link_ctn id="memory22"/></route>
    <route src="host_memory22" dst="host_cpu22"><link_ctn id="cpu22"/><link_ctn id="memory22"/></route>
    <route src="gpu177" dst="nvswitch22"><link_ctn id="nvlink177" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu177" dst="leaf1"><link_ctn id="pcie177" direction="UP"/><link_ctn id="nic177" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu177" dst="host_memory22"><link_ctn id="pcie177" direction="UP"/><link_ctn id="memory22"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu178" dst="nvswitch22"><link_ctn id="nvlink178" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu178" dst="leaf2"><link_ctn id="pcie178" direction="UP"/><link_ctn id="nic178" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu178" dst="host_memory22"><link_ctn id="pcie178" direction="UP"/><link_ctn id="memory22"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu179" dst="nvswitch22"><link_ctn id="nvlink179" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu179" dst="leaf3"><link_ctn id="pcie179" direction="UP"/><link_ctn id="nic179" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu179" dst="host_memory22"><link_ctn id="pcie179" direction="UP"/><link_ctn id="memory22"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu180" dst="nvswitch22"><link_ctn id="nvlink180" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu180" dst="leaf4"><link_ctn id="pcie180" direction="UP"/><link_ctn id="nic180" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu180" dst="host_memory22"><link_ctn id="pcie180" direction="UP"/><link_ctn id="memory22"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu181" dst="nvswitch22"><link_ctn id="nvlink181" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu181" dst="leaf5"><link_ctn id="pcie181" direction="UP"/><link_ctn id="nic181" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu181" dst="host_memory22"><link_ctn id="pcie181" direction="UP"/><link_ctn id="memory22"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu182" dst="nvswitch22"><link_ctn id="nvlink182" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu182" dst="leaf6"><link_ctn id="pcie182" direction="UP"/><link_ctn id="nic182" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu182" dst="host_memory22"><link_ctn id="pcie182" direction="UP"/><link_ctn id="memory22"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu183" dst="nvswitch22"><link_ctn id="nvlink183" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu183" dst="leaf7"><link_ctn id="pcie183" direction="UP"/><link_ctn id="nic183" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu183" dst="host_memory22"><link_ctn id="pcie183" direction="UP"/><link_ctn id="memory22"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu184" dst="nvswitch23"><link_ctn id="nvlink184" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu184" dst="leaf0"><link_ctn id="pcie184" direction="UP"/><link_ctn id="nic184" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu184" dst="host_memory23"><link_ctn id="pcie184" direction="UP"/><link_ctn id="memory23"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory23" dst="host_nvme23"><link_ctn id="nvme23" direction="DOWN"/><link_ctn id="memory23"/></route>
    <route src="host_memory23" dst="host_cpu23"><link_ctn id="cpu23"/><link_ctn id="memory23"/></route>
    <route src="gpu185" dst="nvswitch23"><link_ctn id="nvlink185" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu185" dst="leaf1"><link_ctn id="pcie185" direction="UP"/><link_ctn id="nic185" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu185" dst="host_memory23"><link_ctn id="pcie185" direction="UP"/><link_ctn id="memory23"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu186" dst="nvswitch23"><link_ctn id="nvlink186" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu186" dst="leaf2"><link_ctn id="pcie186" direction="UP"/><link_ctn id="nic186" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu186" dst="host_memory23"><link_ctn id="pcie186" direction="UP"/><link_ctn id="memory23"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu187" dst="nvswitch23"><link_ctn id="nvlink187" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu187" dst="leaf3"><link_ctn id="pcie187" direction="UP"/><link_ctn id="nic187" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu187" dst="host_memory23"><link_ctn id="pcie187" direction="UP"/><link_ctn id="memory23"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu188" dst="nvswitch23"><link_ctn id="nvlink188" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu188" dst="leaf4"><link_ctn id="pcie188" direction="UP"/><link_ctn id="nic188" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu188" dst="host_memory23"><link_ctn id="pcie188" direction="UP"/><link_ctn id="memory23"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu189" dst="nvswitch23"><link_ctn id="nvlink189" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu189" dst="leaf5"><link_ctn id="pcie189" direction="UP"/><link_ctn id="nic189" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu189" dst="host_memory23"><link_ctn id="pcie189" direction="UP"/><link_ctn id="memory23"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu190" dst="nvswitch23"><link_ctn id="nvlink190" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu190" dst="leaf6"><link_ctn id="pcie190" direction="UP"/><link_ctn id="nic190" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu190" dst="host_memory23"><link_ctn id="pcie190" direction="UP"/><link_ctn id="memory23"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu191" dst="nvswitch23"><link_ctn id="nvlink191" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu191" dst="leaf7"><link_ctn id="pcie191" direction="UP"/><link_ctn id="nic191" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu191" dst="host_memory23"><link_ctn id="pcie191" direction="UP"/><link_ctn id="memory23"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu192" dst="nvswitch24"><link_ctn id="nvlink192" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu192" dst="leaf0"><link_ctn id="pcie192" direction="UP"/><link_ctn id="nic192" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu192" dst="host_memory24"><link_ctn id="pcie192" direction="UP"/><link_ctn id="memory24"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory24" dst="host_nvme24"><link_ctn id="nvme24" direction="DOWN"/><link_ctn id="memory24"/></route>
    <route src="host_memory24" dst="host_cpu24"><link_ctn id="cpu24"/><link_ctn id="memory24"/></route>
    <route src="gpu193" dst="nvswitch24"><link_ctn id="nvlink193" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu193" dst="leaf1"><link_ctn id="pcie193" direction="UP"/><link_ctn id="nic193" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu193" dst="host_memory24"><link_ctn id="pcie193" direction="UP"/><link_ctn id="memory24"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu194" dst="nvswitch24"><link_ctn id="nvlink194" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu194" dst="leaf2"><link_ctn id="pcie194" direction="UP"/><link_ctn id="nic194" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu194" dst="host_memory24"><link_ctn id="pcie194" direction="UP"/><link_ctn id="memory24"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu195" dst="nvswitch24"><link_ctn id="nvlink195" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu195" dst="leaf3"><link_ctn id="pcie195" direction="UP"/><link_ctn id="nic195" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu195" dst="host_memory24"><link_ctn id="pcie195" direction="UP"/><link_ctn id="memory24"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu196" dst="nvswitch24"><link_ctn id="nvlink196" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu196" dst="leaf4"><link_ctn id="pcie196" direction="UP"/><link_ctn id="nic196" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu196" dst="host_memory24"><link_ctn id="pcie196" direction="UP"/><link_ctn id="memory24"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu197" dst="nvswitch24"><link_ctn id="nvlink197" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu197" dst="leaf5"><link_ctn id="pcie197" direction="UP"/><link_ctn id="nic197" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu197" dst="host_memory24"><link_ctn id="pcie197" direction="UP"/><link_ctn id="memory24"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu198" dst="nvswitch24"><link_ctn id="nvlink198" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu198" dst="leaf6"><link_ctn id="pcie198" direction="UP"/><link_ctn id="nic198" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu198" dst="host_memory24"><link_ctn id="pcie198" direction="UP"/><link_ctn id="memory24"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu199" dst="nvswitch24"><link_ctn id="nvlink199" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu199" dst="leaf7"><link_ctn id="pcie199" direction="UP"/><link_ctn id="nic199" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu199" dst="host_memory24"><link_ctn id="pcie199" direction="UP"/><link_ctn id="memory24"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu200" dst="nvswitch25"><link_ctn id="nvlink200" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu200" dst="leaf0"><link_ctn id="pcie200" direction="UP"/><link_ctn id="nic200" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu200" dst="host_memory25"><link_ctn id="pcie200" direction="UP"/><link_ctn id="memory25"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory25" dst="host_nvme25"><link_ctn id="nvme25" direction="DOWN"/><link_ctn id="memory25"/></route>
    <route src="host_memory25" dst="host_cpu25"><link_ctn id="cpu25"/><link_ctn id="memory25"/></route>
    <route src="gpu201" dst="nvswitch25"><link_ctn id="nvlink201" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu201" dst="leaf1"><link_ctn id="pcie201" direction="UP"/><link_ctn id="nic201" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu201" dst="host_memory25"><link_ctn id="pcie201" direction="UP"/><link_ctn id="memory25"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu202" dst="nvswitch25"><link_ctn id="nvlink202" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu202" dst="leaf2"><link_ctn id="pcie202" direction="UP"/><link_ctn id="nic202" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu202" dst="host_memory25"><link_ctn id="pcie202" direction="UP"/><link_ctn id="memory25"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu203" dst="nvswitch25"><link_ctn id="nvlink203" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu203" dst="leaf3"><link_ctn id="pcie203" direction="UP"/><link_ctn id="nic203" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu203" dst="host_memory25"><link_ctn id="pcie203" direction="UP"/><link_ctn id="memory25"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu204" dst="nvswitch25"><link_ctn id="nvlink204" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu204" dst="leaf4"><link_ctn id="pcie204" direction="UP"/><link_ctn id="nic204" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu204" dst="host_memory25"><link_ctn id="pcie204" direction="UP"/><link_ctn id="memory25"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu205" dst="nvswitch25"><link_ctn id="nvlink205" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu205" dst="leaf5"><link_ctn id="pcie205" direction="UP"/><link_ctn id="nic205" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu205" dst="host_memory25"><link_ctn id="pcie205" direction="UP"/><link_ctn id="memory25"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu206" dst="nvswitch25"><link_ctn id="nvlink206" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu206" dst="leaf6"><link_ctn id="pcie206" direction="UP"/><link_ctn id="nic206" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu206" dst="host_memory25"><link_ctn id="pcie206" direction="UP"/><link_ctn id="memory25"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu207" dst="nvswitch25"><link_ctn id="nvlink207" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu207" dst="leaf7"><link_ctn id="pcie207" direction="UP"/><link_ctn id="nic207" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu207" dst="host_memory25"><link_ctn id="pcie207" direction="UP"/><link_ctn id="memory25"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu208" dst="nvswitch26"><link_ctn id="nvlink208" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu208" dst="leaf0"><link_ctn id="pcie208" direction="UP"/><link_ctn id="nic208" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu208" dst="host_memory26"><link_ctn id="pcie208" direction="UP"/><link_ctn id="memory26"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory26" dst="host_nvme26"><link_ctn id="nvme26" direction="DOWN"/><link_ctn id="memory26"/></route>
    <route src="host_memory26" dst="host_cpu26"><link_ctn id="cpu26"/><link_ctn id="memory26"/></route>
    <route src="gpu209" dst="nvswitch26"><link_ctn id="nvlink209" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu209" dst="leaf1"><link_ctn id="pcie209" direction="UP"/><link_ctn id="nic209" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu209" dst="host_memory26"><link_ctn id="pcie209" direction="UP"/><link_ctn id="memory26"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu210" dst="nvswitch26"><link_ctn id="nvlink210" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu210" dst="leaf2"><link_ctn id="pcie210" direction="UP"/><link_ctn id="nic210" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu210" dst="host_memory26"><link_ctn id="pcie210" direction="UP"/><link_ctn id="memory26"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu211" dst="nvswitch26"><link_ctn id="nvlink211" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu211" dst="leaf3"><link_ctn id="pcie211" direction="UP"/><link_ctn id="nic211" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu211" dst="host_memory26"><link_ctn id="pcie211" direction="UP"/><link_ctn id="memory26"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu212" dst="nvswitch26"><link_ctn id="nvlink212" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu212" dst="leaf4"><link_ctn id="pcie212" direction="UP"/><link_ctn id="nic212" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu212" dst="host_memory26"><link_ctn id="pcie212" direction="UP"/><link_ctn id="memory26"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu213" dst="nvswitch26"><link_ctn id="nvlink213" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu213" dst="leaf5"><link_ctn id="pcie213" direction="UP"/><link_ctn id="nic213" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu213" dst="host_memory26"><link_ctn id="pcie213" direction="UP"/><link_ctn id="memory26"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu214" dst="nvswitch26"><link_ctn id="nvlink214" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu214" dst="leaf6"><link_ctn id="pcie214" direction="UP"/><link_ctn id="nic214" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu214" dst="host_memory26"><link_ctn id="pcie214" direction="UP"/><link_ctn id="memory26"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu215" dst="nvswitch26"><link_ctn id="nvlink215" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu215" dst="leaf7"><link_ctn id="pcie215" direction="UP"/><link_ctn id="nic215" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu215" dst="host_memory26"><link_ctn id="pcie215" direction="UP"/><link_ctn id="memory26"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu216" dst="nvswitch27"><link_ctn id="nvlink216" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu216" dst="leaf0"><link_ctn id="pcie216" direction="UP"/><link_ctn id="nic216" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu216" dst="host_memory27"><link_ctn id="pcie216" direction="UP"/><link_ctn id="memory27"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory27" dst="host_nvme27"><link_ctn id="nvme27" direction="DOWN"/><link_ctn id="memory27"/></route>
    <route src="host_memory27" dst="host_cpu27"><link_ctn id="cpu27"/><link_ctn id="memory27"/></route>
    <route src="gpu217" dst="nvswitch27"><link_ctn id="nvlink217" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu217" dst="leaf1"><link_ctn id="pcie217" direction="UP"/><link_ctn id="nic217" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu217" dst="host_memory27"><link_ctn id="pcie217" direction="UP"/><link_ctn id="memory27"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu218" dst="nvswitch27"><link_ctn id="nvlink218" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu218" dst="leaf2"><link_ctn id="pcie218" direction="UP"/><link_ctn id="nic218" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu218" dst="host_memory27"><link_ctn id="pcie218" direction="UP"/><link_ctn id="memory27"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu219" dst="nvswitch27"><link_ctn id="nvlink219" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu219" dst="leaf3"><link_ctn id="pcie219" direction="UP"/><link_ctn id="nic219" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu219" dst="host_memory27"><link_ctn id="pcie219" direction="UP"/><link_ctn id="memory27"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu220" dst="nvswitch27"><link_ctn id="nvlink220" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu220" dst="leaf4"><link_ctn id="pcie220" direction="UP"/><link_ctn id="nic220" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu220" dst="host_memory27"><link_ctn id="pcie220" direction="UP"/><link_ctn id="memory27"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu221" dst="nvswitch27"><link_ctn id="nvlink221" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu221" dst="leaf5"><link_ctn id="pcie221" direction="UP"/><link_ctn id="nic221" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu221" dst="host_memory27"><link_ctn id="pcie221" direction="UP"/><link_ctn id="memory27"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu222" dst="nvswitch27"><link_ctn id="nvlink222" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu222" dst="leaf6"><link_ctn id="pcie222" direction="UP"/><link_ctn id="nic222" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu222" dst="host_memory27"><link_ctn id="pcie222" direction="UP"/><link_ctn id="memory27"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu223" dst="nvswitch27"><link_ctn id="nvlink223" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu223" dst="leaf7"><link_ctn id="pcie223" direction="UP"/><link_ctn id="nic223" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu223" dst="host_memory27"><link_ctn id="pcie223" direction="UP"/><link_ctn id="memory27"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu224" dst="nvswitch28"><link_ctn id="nvlink224" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu224" dst="leaf0"><link_ctn id="pcie224" direction="UP"/><link_ctn id="nic224" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu224" dst="host_memory28"><link_ctn id="pcie224" direction="UP"/><link_ctn id="memory28"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory28" dst="host_nvme28"><link_ctn id="nvme28" direction="DOWN"/><link_ctn id="memory28"/></route>
    <route src="host_memory28" dst="host_cpu28"><link_ctn id="cpu28"/><link_ctn id="memory28"/></route>
    <route src="gpu225" dst="nvswitch28"><link_ctn id="nvlink225" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu225" dst="leaf1"><link_ctn id="pcie225" direction="UP"/><link_ctn id="nic225" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu225" dst="host_memory28"><link_ctn id="pcie225" direction="UP"/><link_ctn id="memory28"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu226" dst="nvswitch28"><link_ctn id="nvlink226" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu226" dst="leaf2"><link_ctn id="pcie226" direction="UP"/><link_ctn id="nic226" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu226" dst="host_memory28"><link_ctn id="pcie226" direction="UP"/><link_ctn id="memory28"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu227" dst="nvswitch28"><link_ctn id="nvlink227" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu227" dst="leaf3"><link_ctn id="pcie227" direction="UP"/><link_ctn id="nic227" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu227" dst="host_memory28"><link_ctn id="pcie227" direction="UP"/><link_ctn id="memory28"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu228" dst="nvswitch28"><link_ctn id="nvlink228" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu228" dst="leaf4"><link_ctn id="pcie228" direction="UP"/><link_ctn id="nic228" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu228" dst="host_memory28"><link_ctn id="pcie228" direction="UP"/><link_ctn id="memory28"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu229" dst="nvswitch28"><link_ctn id="nvlink229" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu229" dst="leaf5"><link_ctn id="pcie229" direction="UP"/><link_ctn id="nic229" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu229" dst="host_memory28"><link_ctn id="pcie229" direction="UP"/><link_ctn id="memory28"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu230" dst="nvswitch28"><link_ctn id="nvlink230" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu230" dst="leaf6"><link_ctn id="pcie230" direction="UP"/><link_ctn id="nic230" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu230" dst="host_memory28"><link_ctn id="pcie230" direction="UP"/><link_ctn id="memory28"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu231" dst="nvswitch28"><link_ctn id="nvlink231" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu231" dst="leaf7"><link_ctn id="pcie231" direction="UP"/><link_ctn id="nic231" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu231" dst="host_memory28"><link_ctn id="pcie231" direction="UP"/><link_ctn id="memory28"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu232" dst="nvswitch29"><link_ctn id="nvlink232" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu232" dst="leaf0"><link_ctn id="pcie232" direction="UP"/><link_ctn id="nic232" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu232" dst="host_memory29"><link_ctn id="pcie232" direction="UP"/><link_ctn id="memory29"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory29" dst="host_nvme29"><link_ctn id="nvme29" direction="DOWN"/><link_ctn id="memory29"/></route>
    <route src="host_memory29" dst="host_cpu29"><link_ctn id="cpu29"/><link_ctn id="memory29"/></route>
    <route src="gpu233" dst="nvswitch29"><link_ctn id="nvlink233" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu233" dst="leaf1"><link_ctn id="pcie233" direction="UP"/><link_ctn id="nic233" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu233" dst="host_memory29"><link_ctn id="pcie233" direction="UP"/><link_ctn id="memory29"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu234" dst="nvswitch29"><link_ctn id="nvlink234" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu234" dst="leaf2"><link_ctn id="pcie234" direction="UP"/><link_ctn id="nic234" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu234" dst="host_memory29"><link_ctn id="pcie234" direction="UP"/><link_ctn id="memory29"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu235" dst="nvswitch29"><link_ctn id="nvlink235" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu235" dst="leaf3"><link_ctn id="pcie235" direction="UP"/><link_ctn id="nic235" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu235" dst="host_memory29"><link_ctn id="pcie235" direction="UP"/><link_ctn id="memory29"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu236" dst="nvswitch29"><link_ctn id="nvlink236" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu236" dst="leaf4"><link_ctn id="pcie236" direction="UP"/><link_ctn id="nic236" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu236" dst="host_memory29"><link_ctn id="pcie236" direction="UP"/><link_ctn id="memory29"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu237" dst="nvswitch29"><link_ctn id="nvlink237" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu237" dst="leaf5"><link_ctn id="pcie237" direction="UP"/><link_ctn id="nic237" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu237" dst="host_memory29"><link_ctn id="pcie237" direction="UP"/><link_ctn id="memory29"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu238" dst="nvswitch29"><link_ctn id="nvlink238" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu238" dst="leaf6"><link_ctn id="pcie238" direction="UP"/><link_ctn id="nic238" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu238" dst="host_memory29"><link_ctn id="pcie238" direction="UP"/><link_ctn id="memory29"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu239" dst="nvswitch29"><link_ctn id="nvlink239" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu239" dst="leaf7"><link_ctn id="pcie239" direction="UP"/><link_ctn id="nic239" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu239" dst="host_memory29"><link_ctn id="pcie239" direction="UP"/><link_ctn id="memory29"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu240" dst="nvswitch30"><link_ctn id="nvlink240" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu240" dst="leaf0"><link_ctn id="pcie240" direction="UP"/><link_ctn id="nic240" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu240" dst="host_memory30"><link_ctn id="pcie240" direction="UP"/><link_ctn id="memory30"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory30" dst="host_nvme30"><link_ctn id="nvme30" direction="DOWN"/><link_ctn id="memory30"/></route>
    <route src="host_memory30" dst="host_cpu30"><link_ctn id="cpu30"/><link_ctn id="memory30"/></route>
    <route src="gpu241" dst="nvswitch30"><link_ctn id="nvlink241" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu241" dst="leaf1"><link_ctn id="pcie241" direction="UP"/><link_ctn id="nic241" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu241" dst="host_memory30"><link_ctn id="pcie241" direction="UP"/><link_ctn id="memory30"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu242" dst="nvswitch30"><link_ctn id="nvlink242" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu242" dst="leaf2"><link_ctn id="pcie242" direction="UP"/><link_ctn id="nic242" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu242" dst="host_memory30"><link_ctn id="pcie242" direction="UP"/><link_ctn id="memory30"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu243" dst="nvswitch30"><link_ctn id="nvlink243" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu243" dst="leaf3"><link_ctn id="pcie243" direction="UP"/><link_ctn id="nic243" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu243" dst="host_memory30"><link_ctn id="pcie243" direction="UP"/><link_ctn id="memory30"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu244" dst="nvswitch30"><link_ctn id="nvlink244" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu244" dst="leaf4"><link_ctn id="pcie244" direction="UP"/><link_ctn id="nic244" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu244" dst="host_memory30"><link_ctn id="pcie244" direction="UP"/><link_ctn id="memory30"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu245" dst="nvswitch30"><link_ctn id="nvlink245" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu245" dst="leaf5"><link_ctn id="pcie245" direction="UP"/><link_ctn id="nic245" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu245" dst="host_memory30"><link_ctn id="pcie245" direction="UP"/><link_ctn id="memory30"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu246" dst="nvswitch30"><link_ctn id="nvlink246" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu246" dst="leaf6"><link_ctn id="pcie246" direction="UP"/><link_ctn id="nic246" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu246" dst="host_memory30"><link_ctn id="pcie246" direction="UP"/><link_ctn id="memory30"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu247" dst="nvswitch30"><link_ctn id="nvlink247" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu247" dst="leaf7"><link_ctn id="pcie247" direction="UP"/><link_ctn id="nic247" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu247" dst="host_memory30"><link_ctn id="pcie247" direction="UP"/><link_ctn id="memory30"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu248" dst="nvswitch31"><link_ctn id="nvlink248" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu248" dst="leaf0"><link_ctn id="pcie248" direction="UP"/><link_ctn id="nic248" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu248" dst="host_memory31"><link_ctn id="pcie248" direction="UP"/><link_ctn id="memory31"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory31" dst="host_nvme31"><link_ctn id="nvme31" direction="DOWN"/><link_ctn id="memory31"/></route>
    <route src="host_memory31" dst="host_cpu31"><link_ctn id="cpu31"/><link_ctn id="memory31"/></route>
    <route src="gpu249" dst="nvswitch31"><link_ctn id="nvlink249" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu249" dst="leaf1"><link_ctn id="pcie249" direction="UP"/><link_ctn id="nic249" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu249" dst="host_memory31"><link_ctn id="pcie249" direction="UP"/><link_ctn id="memory31"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu250" dst="nvswitch31"><link_ctn id="nvlink250" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu250" dst="leaf2"><link_ctn id="pcie250" direction="UP"/><link_ctn id="nic250" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu250" dst="host_memory31"><link_ctn id="pcie250" direction="UP"/><link_ctn id="memory31"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu251" dst="nvswitch31"><link_ctn id="nvlink251" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu251" dst="leaf3"><link_ctn id="pcie251" direction="UP"/><link_ctn id="nic251" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu251" dst="host_memory31"><link_ctn id="pcie251" direction="UP"/><link_ctn id="memory31"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu252" dst="nvswitch31"><link_ctn id="nvlink252" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu252" dst="leaf4"><link_ctn id="pcie252" direction="UP"/><link_ctn id="nic252" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu252" dst="host_memory31"><link_ctn id="pcie252" direction="UP"/><link_ctn id="memory31"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu253" dst="nvswitch31"><link_ctn id="nvlink253" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu253" dst="leaf5"><link_ctn id="pcie253" direction="UP"/><link_ctn id="nic253" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu253" dst="host_memory31"><link_ctn id="pcie253" direction="UP"/><link_ctn id="memory31"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu254" dst="nvswitch31"><link_ctn id="nvlink254" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu254" dst="leaf6"><link_ctn id="pcie254" direction="UP"/><link_ctn id="nic254" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu254" dst="host_memory31"><link_ctn id="pcie254" direction="UP"/><link_ctn id="memory31"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu255" dst="nvswitch31"><link_ctn id="nvlink255" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu255" dst="leaf7"><link_ctn id="pcie255" direction="UP"/><link_ctn id="nic255" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu255" dst="host_memory31"><link_ctn id="pcie255" direction="UP"/><link_ctn id="memory31"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="leaf0" dst="spine0"><link_ctn id="uplink0"/></route>
    <route src="leaf1" dst="spine0"><link_ctn id="uplink1"/></route>
    <route src="leaf2" dst="spine0"><link_ctn id="uplink2"/></route>
    <route src="leaf3" dst="spine0"><link_ctn id="uplink3"/></route>
    <route src="leaf4" dst="spine0"><link_ctn id="uplink4"/></route>
    <route src="leaf5" dst="spine0"><link_ctn id="uplink5"/></route>
    <route src="leaf6" dst="spine0"><link_ctn id="uplink6"/></route>
    <route src="leaf7" dst="spine0"><link_ctn id="uplink7"/></route>
  </zone>
</zone>
</platform>
